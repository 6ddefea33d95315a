import { ASSUMED_BYTES } from '../../features/verify/plan-verification.js';
import type { RowCheck } from '../../features/verify/row-checks.js';
import type { VerifyEstimate } from '../../features/verify/verify-reports.js';
import { fieldGrid } from '../../text/grid.js';
import { counted, formatBytes, formatCount } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import type { Presentation } from './results.js';
import { paragraph, textTable } from './text-table.js';

export const ROW_CHECKS: Presentation<RowCheck> = {
  ...fieldGrid(
    ['table', 'keeper', 'result', 'rows', 'keeper_rows', 'checked_at', 'reason'],
    (check) => [check],
  ),
  itemText({ table, keeper, result, rows, keeper_rows, reason }, width) {
    const withRows = (name: string, count: number | null): string =>
      count === null ? name : `${name} (${counted(count, 'row')})`;

    const heading = oneLine(`${withRows(table, rows)}: ${result}`);
    const keep = oneLine(`keep  ${withRows(keeper, keeper_rows)}`);

    return `${heading}\n${paragraph(reason, 2, width)}  ${keep}\n`;
  },
};

export const ESTIMATE: Presentation<VerifyEstimate> = {
  ...fieldGrid(['table', 'keeper', 'bytes', 'action', 'reason'], ({ pairs }) => pairs),
  itemText({ pairs }, width) {
    const rows = pairs.map(({ table, keeper, bytes, action }) => [
      table,
      keeper,
      bytes === null ? 'unknown' : formatBytes(bytes),
      action,
    ]);

    return rows.length === 0
      ? ''
      : textTable(rows, { headings: ['table', 'keeper', 'size of both', 'action'], width });
  },
};

export function summariseEstimate(estimate: VerifyEstimate): string {
  const { to_compare, bytes, unknown_sizes, over_budget, budget } = estimate;

  return [
    `It would compare ${counted(to_compare, 'pair')} and scan up to ${formatBytes(bytes)}, within a budget of ${formatBytes(budget)}.`,
    unknown_sizes > 0 &&
      `That leaves out tables of unknown size, in ${counted(unknown_sizes, 'pair')}. The budget counts each as at least ${formatBytes(ASSUMED_BYTES)}.`,
    over_budget > 0 && overBudget(over_budget),
    'Nothing was started.',
  ]
    .filter(Boolean)
    .join('\n');
}

export function overBudget(count: number): string {
  return `The budget leaves out ${formatCount(count)} more. Verify again for those that fit, or raise --budget.`;
}
