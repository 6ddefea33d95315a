import type { RowComparison, RowCounts } from '../../model/row-comparison.js';
import { counted, formatCount, listedBriefly } from '../../text/phrases.js';
import type { RowCheck } from './row-checks.js';

type Finding = Pick<RowCheck, 'result' | 'reason'>;

export function toRowCheck(
  { table, keeper }: Pick<RowCheck, 'table' | 'keeper'>,
  comparison: RowComparison,
  beganAt: number,
): RowCheck {
  const counts = 'problem' in comparison ? undefined : comparison;
  const { result, reason }: Finding =
    'problem' in comparison ? { result: 'unknown', reason: comparison.problem } : judge(comparison);

  return {
    table,
    keeper,
    result,
    rows: counts?.rows ?? null,
    keeper_rows: counts?.keeperRows ?? null,
    checked_at: new Date(beganAt).toISOString(),
    reason,
  };
}

function judge(counts: RowCounts): Finding {
  const { rows, keeperRows, sharedRows, comparedColumns, keeperColumns, leftOut } = counts;
  const gap = `could not be compared: ${listedBriefly(leftOut, 3)}.`;

  // An empty table fits inside any other, whether or not it is a copy.
  if (rows === 0) return { result: 'unknown', reason: 'It has no rows to compare.' };
  if (sharedRows === 0)
    return { result: 'different', reason: 'None of its rows is in its keeper.' };

  if (sharedRows < rows) {
    const rest = leftOut.length > 0 ? ` Some columns ${gap}` : '';

    return {
      result: 'overlapping',
      reason: `Its keeper lacks ${formatCount(rows - sharedRows)} of its ${counted(rows, 'row')}.${rest}`,
    };
  }

  if (leftOut.length > 0)
    return {
      result: 'unknown',
      reason: `Its rows match in ${counted(comparedColumns, 'column')}, but the rest ${gap}`,
    };

  const wider = keeperColumns - comparedColumns;
  const columns = wider > 0 ? `, in its ${counted(comparedColumns, 'column')}` : '';

  return rows === keeperRows
    ? { result: 'identical', reason: `It has the same rows as its keeper${columns}.` }
    : {
        result: 'contained',
        reason: `Its keeper has all of its rows${columns}, and ${formatCount(keeperRows - rows)} more.`,
      };
}
