import type { ReactNode } from 'react';
import { Icon } from '../components/icon.js';
import { Page } from '../components/page.js';
import { Tabs } from '../components/tabs.js';
import { useAddress } from '../navigation/addresses.js';
import { GroupList } from './group-list.js';
import { SchemaGroups } from './schema-groups.js';

const FORMATS = ['csv', 'json', 'sql'];

export function DuplicatesPage(): ReactNode {
  const showsSchemas = useAddress().get('tab') === 'schemas';

  return (
    <Page
      title="Duplicates"
      documentTitle={showsSchemas ? 'Duplicate schemas' : 'Duplicates'}
      lead="Tables that hold the same thing, and which of each to keep."
      actions={
        <>
          <span className="muted">Clean-up plan</span>
          {FORMATS.map((format) => (
            <a
              key={format}
              className="button"
              href={`/api/cleanup?format=${format}`}
              download
              aria-label={`Download the clean-up plan as ${format.toUpperCase()}`}
            >
              <Icon name="download" />
              {format.toUpperCase()}
            </a>
          ))}
        </>
      }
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
