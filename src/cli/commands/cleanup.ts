import { filterPlan, planCleanup } from '../../features/cleanup/cleanup-report.js';
import { ownerNotes } from '../../features/cleanup/owner-notes.js';
import { CLEANUP_GRID } from '../../features/cleanup/plan-csv.js';
import type { PlanFilter } from '../../features/cleanup/plan-filter.js';
import { reportPlanChoices } from '../../features/cleanup/plan-page-report.js';
import { cleanupSql } from '../../features/cleanup/plan-script.js';
import { didYouMean } from '../../text/suggest.js';
import { planText } from '../output/plan-text.js';
import { printOne } from '../output/results.js';
import { blindSpotsText } from '../output/visibility-text.js';
import { type Reading, remarkOnGaps } from '../reading.js';

export async function cleanup({ cli, view, settings }: Reading, filter: PlanFilter): Promise<void> {
  const whole = await planCleanup(view, settings);
  const plan = filterPlan(whole, filter);
  const { format } = cli.options;

  // With no run, an empty plan must not read as an all-clear.
  if (view.run === 0 && (format === 'table' || format === 'markdown')) return;

  if (format === 'sql') await cli.print(cleanupSql(plan));
  else if (format === 'markdown') await cli.print(ownerNotes(plan));
  else await printOne(cli, plan, { ...CLEANUP_GRID, itemText: planText });

  // Nor must a misspelt filter.
  const { owners, catalogs } = reportPlanChoices(whole);

  for (const [noun, typed, known] of [
    ['owner', filter.owner, owners],
    ['catalog', filter.catalog, catalogs],
  ] as const) {
    if (typed !== undefined && !known.some((name) => name.toLowerCase() === typed.toLowerCase()))
      cli.remark(`The plan has nothing of the ${noun} ${typed}.${didYouMean(typed, known)}`);
  }

  // These formats have no place for the blind spots, and the plan must not be read without them.
  if (format === 'csv' || format === 'sql') cli.remark(blindSpotsText(plan.sources).trim());
  await remarkOnGaps(cli, view, ['tables', 'table_lineage']);
}
