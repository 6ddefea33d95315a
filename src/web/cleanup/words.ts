import type { Decision, RowCheck, Total, Verdict } from '../../server/api-types.js';
import type { Tone } from '../components/badge.js';
import { formatBytes, formatCount, formatMoney } from '../text/format.js';

export const VERDICTS: Record<Verdict, { title: string; tone: Tone }> = {
  'no use seen': { title: 'No use seen', tone: 'good' },
  held: { title: 'Held', tone: 'warning' },
  unknown: { title: 'Unknown', tone: 'plain' },
  'in use': { title: 'In use', tone: 'accent' },
};

export const CHOICES: Record<Decision['decision'], { done: string; action: string }> = {
  approved: { done: 'Approved', action: 'Approve' },
  asked: { done: 'Asked', action: 'Mark as asked' },
  keep: { done: 'Kept', action: 'Keep' },
};

export const CHECKS: Record<RowCheck['result'], string> = {
  identical: 'Rows identical',
  contained: 'Rows contained',
  overlapping: 'Rows overlap',
  different: 'Rows differ',
  unknown: 'Rows not compared',
};

/** As in "1.2 TiB, $27.60 a month, and 2 of unknown size". */
export function describeSavings({
  tables,
  freed_bytes,
  monthly_cost,
  unknown_sizes,
}: Total): string {
  if (tables > 0 && unknown_sizes === tables) return 'size unknown';

  const unknown = unknown_sizes > 0 ? `, and ${formatCount(unknown_sizes)} of unknown size` : '';

  return `${formatBytes(freed_bytes)}, ${formatMoney(monthly_cost)} a month${unknown}`;
}
