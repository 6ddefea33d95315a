import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GroupsPage, Overview } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { Card } from '../components/card.js';
import { Ranking } from '../components/meter.js';
import { Empty, Loaded } from '../components/states.js';
import { useApi } from '../data/queries.js';
import { EVERY_GROUP } from '../navigation/addresses.js';
import { counted } from '../text/format.js';

export function TopDuplicates({
  duplicates,
  counts,
}: Pick<Overview, 'duplicates' | 'counts'>): ReactNode {
  const allGroups = counts?.duplicate_groups ?? 0;
  const query = useApi<GroupsPage>('/groups', { sort: 'copies', limit: 6 });

  return (
    <Card title="Most copied tables" aside={<Link href="/duplicates">Review duplicates</Link>}>
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="No duplicates to review" icon="check">
              {allGroups > 0 && (
                <Link href={EVERY_GROUP}>
                  See {counted(allGroups, 'group')} dismissed or alike by design
                </Link>
              )}
            </Empty>
          ) : (
            <Ranking
              entries={items.map(({ group_id, label, copy_count }) => ({
                name: label,
                href: `/duplicates/${group_id}`,
                share: copy_count / (items[0]?.copy_count ?? 1),
                text: counted(copy_count, 'copy', 'copies'),
              }))}
            />
          )
        }
      </Loaded>
      {duplicates.exposed > 0 && (
        <p className="card-foot muted">
          <Badge tone="bad">Wider access</Badge> In {counted(duplicates.exposed, 'group')}, more
          people can read a copy than the table to keep.
        </p>
      )}
    </Card>
  );
}
