import { isCommitted, listRuns, type Run } from '../../engine/runs.js';
import {
  type Changes,
  type DiffReport,
  type FieldChange,
  reportDiff,
  type TableChange,
} from '../../features/changes/diff-report.js';
import type { RunSpan } from '../../features/changes/store.js';
import { LakemapError } from '../../model/errors.js';
import { FEATURES } from '../../model/features.js';
import type { Cell } from '../../text/grid.js';
import { counted } from '../../text/phrases.js';
import { printOne } from '../output/results.js';
import { textTable } from '../output/text-table.js';
import { type Reading, remarkOnGaps } from '../reading.js';
import { requireRun } from './runs.js';

const HEADINGS = ['change', 'kind', 'name', 'detail'];

export async function diff(
  { cli, view: { db } }: Reading,
  from: number | undefined,
  to: number | undefined,
): Promise<void> {
  const span = spanOf(await listRuns(db), from, to);
  const report = await reportDiff(db, span);

  await printOne(cli, report, { headings: HEADINGS, rows: rowsOf, itemText: diffText });
  for (const caveat of report.grants.caveats)
    cli.remark(`Warning: grants are possibly incomplete. ${caveat}`);

  await remarkOnGaps(cli, { db, run: span[1] }, FEATURES);
}

/** `to` defaults to the last committed run, and `from` to the one before that. */
function spanOf(runs: Run[], from: number | undefined, to: number | undefined): RunSpan {
  const [last, lastButOne] = runs.filter(isCommitted);

  for (const id of [from, to]) {
    const run = id ? requireRun(runs, id) : undefined;

    if (run && !isCommitted(run)) {
      throw new LakemapError(
        'usage',
        `Run ${id} did not commit (it is ${run.status}). Name one that is complete or partial.`,
      );
    }
  }

  return [from ?? lastButOne?.id ?? 0, to ?? last?.id ?? 0];
}

function diffText(report: DiffReport, width: number | undefined): string {
  const rows = rowsOf(report);
  const span = `${report.from === 0 ? 'an empty map' : `run ${report.from}`} to run ${report.to}`;

  return rows.length === 0
    ? `Nothing changed from ${span}.\n`
    : `From ${span}:\n\n${textTable(rows, { headings: HEADINGS, width })}`;
}

function rowsOf({ tables, grants, edges }: DiffReport): Cell[][] {
  return [
    ...listed(tables, (table) => ['table', table.full_name, counted(table.column_count, 'column')]),
    ...tables.changed.flatMap(tableRows),
    ...listed(grants, (each) => [
      'grant',
      each.securable,
      `${each.privilege} to ${each.principal}`,
    ]),
    ...listed(edges, (edge) => ['edge', edge.target, `from ${edge.source}`]),
    ...edges.changed.flatMap(({ source, target, kind, columns }) => {
      const mappings = listed(columns, (pair) => [
        'mapping',
        `${target}.${pair.target}`,
        `from ${source}.${pair.source}`,
      ]);

      return mappings.length > 0
        ? mappings
        : [['changed', 'edge', target, `from ${source}, now ${kind}`]];
    }),
  ];
}

function tableRows({ full_name, fields, columns }: TableChange): Cell[][] {
  const describe = ({ field, from, to }: FieldChange): string =>
    `${field}: ${from ?? 'none'} -> ${to ?? 'none'}`;

  return [
    ...fields.map((change) => ['changed', 'table', full_name, describe(change)]),
    ...listed(columns, ({ name, type_name }) => ['column', `${full_name}.${name}`, type_name]),
    ...columns.changed.map((change) => [
      'changed',
      'column',
      `${full_name}.${change.name}`,
      describe(change),
    ]),
  ];
}

function listed<Entry>(
  { added, removed }: Changes<Entry>,
  cells: (entry: Entry) => Cell[],
): Cell[][] {
  return [
    ...added.map((entry) => ['added', ...cells(entry)]),
    ...removed.map((entry) => ['removed', ...cells(entry)]),
  ];
}
