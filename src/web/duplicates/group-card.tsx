import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GroupView } from '../../server/api-types.js';
import { Icon } from '../components/icon.js';
import { post } from '../data/client.js';
import { counted, formatCount, formatPercent } from '../text/format.js';
import { DismissalLine, DismissButton, RestoreButton } from './dismissal.js';
import { MemberTable } from './member-table.js';
import { TagBadge } from './tags.js';

interface Props {
  group: GroupView;
  onDismissed?: () => void;
}

export function GroupCard({ group, onDismissed }: Props): ReactNode {
  const href = `/duplicates/${group.group_id}`;
  const { items, total } = group.members;

  return (
    <article className="card" aria-label={group.label}>
      <div className="card-head">
        <div className="row">
          <h2>
            <Link className="plain" href={href}>
              {group.label}
            </Link>
          </h2>
          <span className="muted">{sizeOf(group)}</span>
          {group.tags.map((tag) => (
            <TagBadge key={tag} tag={tag} />
          ))}
        </div>
        <div className="row">
          <GroupAction group={group} onDismissed={onDismissed} />
        </div>
      </div>
      <GroupBody group={group} />
      {total > items.length && (
        <p className="group-more">
          <Link href={href}>See all {formatCount(total)} tables</Link>
        </p>
      )}
    </article>
  );
}

export function sizeOf({ members, copy_count, best_score }: GroupView): string {
  const copies = copy_count > 0 ? counted(copy_count, 'copy', 'copies') : 'alike by design';

  return `${counted(members.total, 'table')} · ${copies} · best match ${formatPercent(best_score)}`;
}

export function GroupAction({ group, onDismissed }: Props): ReactNode {
  const path = `/groups/${group.group_id}/dismissal`;

  return group.dismissal ? (
    <RestoreButton path={path} />
  ) : (
    <DismissButton
      label={group.label}
      dismiss={(rationale) => post(path, { rationale })}
      onDone={onDismissed}
    />
  );
}

export function GroupBody({ group, isOpen }: { group: GroupView; isOpen?: boolean }): ReactNode {
  return (
    <>
      {group.dismissal && <DismissalLine note={group.dismissal} />}
      <p className="group-note gold-reason tone-gold">
        <Icon name="star" />
        <span>{group.gold_reason}</span>
      </p>
      <MemberTable group={group} opensGold={isOpen} />
    </>
  );
}
