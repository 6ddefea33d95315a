import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GroupView } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { Card } from '../components/card.js';
import { ButtonLink } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { Page } from '../components/page.js';
import { Pager } from '../components/pager.js';
import { Loaded } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { lineageAddress, useAddress } from '../navigation/addresses.js';
import { counted } from '../text/format.js';
import { GroupAction, GroupBody, sizeOf } from './group-card.js';
import { TagBadge } from './tags.js';

const MOST_WITHOUT_FILTER = 20;

export function GroupPage({ id }: { id: string }): ReactNode {
  const q = useAddress().get('find');
  const query = usePagedApi<GroupView>(`/groups/${encodeURIComponent(id)}`, { q });
  const group = query.data;

  return (
    <Page
      title={group?.label ?? `Group ${id}`}
      above={
        <>
          <Link href="/duplicates">Duplicates</Link>
          <Icon name="chevron" />
          Group {id}
        </>
      }
      badges={group?.tags.map((tag) => <TagBadge key={tag} tag={tag} />)}
      lead={group && (q ? `${counted(group.members.total, 'table')} found` : sizeOf(group))}
      actions={
        group && (
          <>
            <ButtonLink href={lineageAddress(group.gold_standard)} icon="lineage" text="Lineage" />
            <GroupAction group={group} />
          </>
        )
      }
    >
      {(q || query.isPlaceholderData || (group && group.members.total > MOST_WITHOUT_FILTER)) && (
        <div className="row">
          <AddressField param="find" label="Find a table" />
        </div>
      )}
      <Loaded query={query}>
        {(group) => (
          <Card title="Tables" flush>
            <GroupBody group={group} isOpen />
            <Pager of={group.members} />
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
