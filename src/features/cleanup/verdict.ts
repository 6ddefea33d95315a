import { z } from 'zod';
import { type Evidence, type Hold, onlyLooksAlike } from '../../model/duplicates.js';
import { DAY_MS, dateInWords } from '../../model/time.js';
import { counted } from '../../text/phrases.js';
import { explainCopy } from '../duplicates/roles/sentences.js';
import type { Candidate } from './candidates.js';

export const Verdict = z
  .enum(['no use seen', 'in use', 'held', 'unknown'])
  .describe('There is no "safe", because a read may leave no record.');

export type Verdict = z.infer<typeof Verdict>;

/** A shorter silence would miss a monthly report. */
const FEWEST_DAYS = 30;

/** Decides whether a copy may go, and says why in sentences that its owner can check. */
export function judge(
  candidate: Candidate,
  holds: Hold[],
  now: number,
): { verdict: Verdict; why: string; evidence: Evidence[] } {
  const { copy, use, hasLineage } = candidate;

  // With no lineage, a write would have been missed as easily as a read.
  const known = copy.evidence.filter(({ kind }) => hasLineage || kind !== 'unwritten');
  const sentences = explainCopy({ evidence: known, holds });

  if (use.lastRead !== null) {
    const why = `${sentences} It was last read on ${dateInWords(use.lastRead)}.`;

    return { verdict: 'in use', why, evidence: known };
  }

  const doubt = doubtAboutUse(candidate);
  const evidence = doubt ? known : [...known, unread(candidate, now)];
  const why = doubt ? `${sentences} ${doubt}` : explainCopy({ evidence, holds });

  if (holds.length > 0) return { verdict: 'held', why, evidence };

  return { verdict: doubt || onlyLooksAlike(copy) ? 'unknown' : 'no use seen', why, evidence };
}

/** Why it may have been read after all. */
function doubtAboutUse({ verdict, why, hasLineage, daysSeen }: Candidate): string | undefined {
  if (verdict === 'unknown') return why;
  if (!hasLineage)
    return 'Lineage was not read, and the query history alone misses too many reads.';

  return daysSeen < FEWEST_DAYS
    ? `Its use could be seen for only ${counted(daysSeen, 'day')}, and ${FEWEST_DAYS} are needed.`
    : undefined;
}

function unread({ table, daysSeen, lastReadOrCopied }: Candidate, now: number): Evidence {
  const isYounger = now - (table.createdAt ?? 0) < daysSeen * DAY_MS;
  const claim = isYounger ? 'Never read' : `Not read in ${counted(daysSeen, 'day')}`;

  return {
    kind: 'unread',
    message: `${claim}${lastReadOrCopied === null ? '' : ' except to be copied'}.`,
  };
}
