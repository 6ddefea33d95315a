import type { ReactNode } from 'react';
import { ButtonLink } from '../components/controls.js';
import { Page } from '../components/page.js';
import { Tabs } from '../components/tabs.js';
import { useAddress } from '../navigation/addresses.js';
import { GroupList } from './group-list.js';
import { SchemaGroups } from './schema-groups.js';

export function DuplicatesPage(): ReactNode {
  const showsSchemas = useAddress().get('tab') === 'schemas';

  return (
    <Page
      title="Duplicates"
      documentTitle={showsSchemas ? 'Duplicate schemas' : 'Duplicates'}
      lead="Tables that hold the same thing, and which of each to keep."
      actions={<ButtonLink href="/cleanup" text="See what can go" />}
    >
      <Tabs
        label="Kinds of duplicate"
        tabs={[
          { title: 'Tables', href: '/duplicates', isCurrent: !showsSchemas },
          { title: 'Schemas', href: '/duplicates?tab=schemas', isCurrent: showsSchemas },
        ]}
      />
      {showsSchemas ? <SchemaGroups /> : <GroupList />}
    </Page>
  );
}
