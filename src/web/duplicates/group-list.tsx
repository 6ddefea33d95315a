import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { GroupsPage, GroupView } from '../../server/api-types.js';
import { Button } from '../components/controls.js';
import { Notice } from '../components/notice.js';
import { Pager } from '../components/pager.js';
import { EmptyCard, Loaded } from '../components/states.js';
import { useOverview, usePagedApi } from '../data/queries.js';
import { EVERY_GROUP, useAddress } from '../navigation/addresses.js';
import { counted, formatCount } from '../text/format.js';
import { RestoreButton } from './dismissal.js';
import { Filters } from './filters.js';
import { GroupCard } from './group-card.js';
import { Threshold } from './threshold.js';

export function GroupList(): ReactNode {
  const address = useAddress();
  const threshold = useOverview().data?.threshold;
  const [dismissed, setDismissed] = useState<GroupView>();
  const sort = address.get('sort') ?? 'copies';

  const query = usePagedApi<GroupsPage>('/groups', {
    hide: address.params.get('hide') ?? undefined,
    catalog: address.get('catalog'),
    q: address.get('q'),
    dismissed: address.get('dismissed'),
    sort,
  });

  return (
    <div className="with-filters">
      <div className="filters">
        <Filters page={query.data} />
        {threshold !== undefined && <Threshold key={threshold} current={threshold} />}
      </div>
      <div className="stack" aria-busy={query.isPlaceholderData}>
        <div className="row spread">
          <p className="strong" role="status">
            {query.data && positionIn(query.data)}
          </p>
          <label className="row muted">
            Sort by
            <select
              value={sort}
              onChange={(event) => address.change({ sort: event.target.value, page: undefined })}
            >
              <option value="copies">Most copies</option>
              <option value="score">Best match</option>
              <option value="label">Name</option>
            </select>
          </label>
        </div>
        <Loaded query={query}>
          {(page) => (
            <>
              {page.total === 0 && <NoGroups />}
              {page.items.map((group) => (
                <GroupCard
                  key={group.group_id}
                  group={group}
                  onDismissed={() => setDismissed(group)}
                />
              ))}
              <Pager of={page} />
            </>
          )}
        </Loaded>
        <div className="toast" role="status">
          {dismissed && (
            <Notice
              tone="good"
              title={`Dismissed “${dismissed.label}”`}
              action={
                <>
                  <RestoreButton
                    label="Undo"
                    path={`/groups/${dismissed.group_id}/dismissal`}
                    onDone={() => setDismissed(undefined)}
                  />
                  <Button onClick={() => setDismissed(undefined)}>Close</Button>
                </>
              }
            />
          )}
        </div>
      </div>
    </div>
  );
}

function positionIn({ total, offset, limit }: GroupsPage): string {
  const page = `, page ${formatCount(offset / limit + 1)} of ${formatCount(Math.ceil(total / limit))}`;

  return counted(total, 'group') + (total > limit ? page : '');
}

function NoGroups(): ReactNode {
  const { params } = useAddress();
  const showsAll =
    params.get('hide') === '' &&
    params.has('dismissed') &&
    !params.has('q') &&
    !params.has('catalog');

  return showsAll ? (
    <EmptyCard title="No duplicates were found" icon="check">
      No two tables are as alike as the threshold asks.
    </EmptyCard>
  ) : (
    <EmptyCard title="No group matches these filters" icon="search">
      <Link href={EVERY_GROUP}>Show every group</Link>
    </EmptyCard>
  );
}
