import { lowerFirst } from 'es-toolkit/string';
import { listRuns } from '../../engine/runs.js';
import { CHANGE_GRID, changeRows, diffCaveats } from '../../features/changes/change-rows.js';
import { type DiffReport, reportDiff, spanOf } from '../../features/changes/diff-report.js';
import { requireNode } from '../../features/inventory/typed-names.js';
import { FEATURES } from '../../model/features.js';
import type { Cell } from '../../text/grid.js';
import { oneLine } from '../../text/printable.js';
import { printOne } from '../output/results.js';
import { textTable } from '../output/text-table.js';
import { type Reading, remarkOnGaps } from '../reading.js';

export async function diff(
  { cli, view: { db } }: Reading,
  from: number | undefined,
  to: number | undefined,
  { upstreamOf }: { upstreamOf?: string },
): Promise<void> {
  const span = spanOf(await listRuns(db), { from, to });
  const later = { db, run: span.to };

  const start = upstreamOf === undefined ? undefined : await requireNode(later, upstreamOf);
  const report = await reportDiff(db, span, start?.node);

  await printOne(cli, report, { headings: CHANGE_GRID.headings, rows: rowsOf, itemText: diffText });
  for (const caveat of diffCaveats(report)) cli.remark(`Warning: ${lowerFirst(caveat)}`);

  await remarkOnGaps(cli, later, FEATURES);
}

function diffText(report: DiffReport, width: number | undefined): string {
  const { from, to, upstream_of } = report;
  const rows = rowsOf(report);

  const span = `${from === 0 ? 'an empty map' : `run ${from}`} to run ${to}`;
  const place = upstream_of === null ? '' : `, in ${oneLine(upstream_of)} and upstream of it`;

  return rows.length === 0
    ? `Nothing changed from ${span}${place}.\n`
    : `From ${span}${place}:\n\n${textTable(rows, { headings: CHANGE_GRID.headings, width, wraps: true })}`;
}

function rowsOf(report: DiffReport): Cell[][] {
  return changeRows(report).flatMap(CHANGE_GRID.rows);
}
