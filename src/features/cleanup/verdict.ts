import { type Evidence, onlyLooksAlike } from '../../model/duplicates.js';
import { DAY_MS, dateInWords } from '../../model/time.js';
import { counted } from '../../text/phrases.js';
import { explainCopy } from '../duplicates/roles/sentences.js';
import { FEWEST_DAYS_SEEN } from '../usage/use-verdicts.js';
import type { Candidate } from './candidates.js';
import type { CleanupItem } from './plan.js';

/** Whether a table is read, with a sentence that says so. */
export interface UseFinding {
  state: 'read' | 'unread' | 'unknown';
  message: string;
}

type Grounds = Pick<CleanupItem, 'evidence' | 'holds'>;

/** Decides whether a copy may go, and says why in sentences that its owner can check. */
export function judge(
  grounds: Grounds,
  use: UseFinding,
): Grounds & Pick<CleanupItem, 'verdict' | 'why'> {
  const { holds } = grounds;
  const isUnread = use.state === 'unread';

  const unread: Evidence[] = isUnread ? [{ kind: 'unread', message: use.message }] : [];
  const evidence = [...grounds.evidence.filter(({ kind }) => kind !== 'unread'), ...unread];
  const why = explainCopy({ evidence, holds }) + (isUnread ? '' : ` ${use.message}`);

  const verdictOf = (): CleanupItem['verdict'] => {
    if (use.state === 'read') return 'in use';
    if (holds.length > 0) return 'held';

    return isUnread && !onlyLooksAlike(grounds) ? 'no use seen' : 'unknown';
  };

  return { verdict: verdictOf(), why, evidence, holds };
}

export function findUse(candidate: Candidate, now: number): UseFinding {
  const { table, use, daysSeen, lastReadOrCopied } = candidate;
  if (use.lastRead !== null)
    return { state: 'read', message: `It was last read on ${dateInWords(use.lastRead)}.` };

  const doubt = doubtAboutUse(candidate);
  if (doubt) return { state: 'unknown', message: doubt };

  const isYounger = now - (table.createdAt ?? 0) < daysSeen * DAY_MS;
  const claim = isYounger ? 'Never read' : `Not read in ${counted(daysSeen, 'day')}`;

  return {
    state: 'unread',
    message: `${claim}${lastReadOrCopied === null ? '' : ' except to be copied'}.`,
  };
}

/** Why it may have been read after all. */
function doubtAboutUse({ verdict, why, hasLineage, daysSeen }: Candidate): string | undefined {
  if (verdict === 'unknown') return why;
  if (!hasLineage)
    return 'Lineage was not read, and the query history alone misses too many reads.';

  return daysSeen < FEWEST_DAYS_SEEN
    ? `Its use could be seen for only ${counted(daysSeen, 'day')}, and ${FEWEST_DAYS_SEEN} are needed.`
    : undefined;
}
