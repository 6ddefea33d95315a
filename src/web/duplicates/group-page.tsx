import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GroupView } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { ButtonLink } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { Page } from '../components/page.js';
import { Pager } from '../components/pager.js';
import { Loaded } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { lineageAddress } from '../navigation/addresses.js';
import { GroupAction, GroupBody, sizeOf } from './group-card.js';
import { TagBadge } from './tags.js';

export function GroupPage({ id }: { id: string }): ReactNode {
  const query = usePagedApi<GroupView>(`/groups/${encodeURIComponent(id)}`);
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
      lead={group && sizeOf(group)}
      actions={
        group && (
          <>
            <ButtonLink href={lineageAddress(group.gold_standard)} icon="lineage" text="Lineage" />
            <GroupAction group={group} />
          </>
        )
      }
    >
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
