// Applies what has been learnt since the run: people's decisions, and comparisons of the rows.

import {
  type DismissalNote,
  type Evidence,
  type Hold,
  onlyLooksAlike,
} from '../../model/duplicates.js';
import { dateInWords } from '../../model/time.js';
import type { Decision } from '../decisions/decisions-report.js';
import type { RowCheck } from '../verify/row-checks.js';
import type { AssessedCopy } from './assess-copies.js';
import type { CleanupItem } from './plan.js';
import { judge } from './verdict.js';

export interface Findings {
  dismissal: DismissalNote | null;
  decision: Decision | null;
  check: RowCheck | null;
  /** Even if it has lapsed. */
  lastCheck: RowCheck | undefined;
}

/** These holds only suspect that a copy has rows of its own, which a comparison settles. */
const SETTLED_BY_ROWS: Hold['kind'][] = ['edited', 'rows'];

/** Undefined for a table that leaves the plan. */
export function review({ item, use }: AssessedCopy, findings: Findings): CleanupItem | undefined {
  const { dismissal, decision, check } = findings;
  if (!dismissal && !decision && !check) return item;
  if (check?.result === 'different') return undefined;

  const proof = check && proofFrom(check);
  const evidence = proof
    ? [...item.evidence.filter(({ kind }) => kind !== 'alike'), proof]
    : item.evidence;

  // A dismissal settles a table that only looks alike. A real copy stays in sight, and is held.
  if (dismissal && !decision && onlyLooksAlike({ evidence })) return undefined;

  const holds = [
    ...decisionHolds(findings),
    ...ownRowsHold(findings),
    ...item.holds.filter(({ kind }) => !proof || !SETTLED_BY_ROWS.includes(kind)),
  ];

  return { ...item, ...judge({ evidence, holds }, use), decision, row_check: check };
}

function proofFrom({ result, keeper, checked_at }: RowCheck): Evidence | undefined {
  const found = `Found on ${dayIn(checked_at)} to have`;

  if (result === 'identical')
    return { kind: 'rows', message: `${found} the same rows as ${keeper}.` };

  return result === 'contained'
    ? { kind: 'rows', message: `${found} only rows that ${keeper} has.` }
    : undefined;
}

/** Rows of its own hold a table. Once that finding lapses, it still outweighs an approval that came before it. */
function ownRowsHold({ check, lastCheck, decision }: Findings): Hold[] {
  const isUnanswered =
    decision?.decision === 'approved' && decision.decided_at < (lastCheck?.checked_at ?? '');
  const found = check ?? (isUnanswered ? lastCheck : undefined);

  return found?.result === 'overlapping' || found?.result === 'different'
    ? [
        {
          kind: 'rows',
          message: `On ${dayIn(found.checked_at)} it had rows that its keeper lacked.`,
        },
      ]
    : [];
}

/** A decision about one table overrides an earlier dismissal of its whole group. */
function decisionHolds({ dismissal, decision }: Findings): Hold[] {
  const hold = (text: string, time: string, reason: string | null): Hold[] => [
    { kind: 'decision', message: `${text} on ${dayIn(time)}${reason ? `: "${reason}"` : ''}.` },
  ];

  if (decision?.decision === 'keep')
    return hold('Somebody decided to keep it', decision.decided_at, decision.reason);

  const isOverridden =
    decision?.decision === 'approved' && decision.decided_at > (dismissal?.dismissed_at ?? '');

  return dismissal && !isOverridden
    ? hold('It was dismissed', dismissal.dismissed_at, dismissal.rationale)
    : [];
}

function dayIn(time: string): string {
  return dateInWords(Date.parse(time));
}
