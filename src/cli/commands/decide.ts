import { decide as record } from '../../features/decisions/decide.js';
import { type Decision, reportDecisions } from '../../features/decisions/decisions-report.js';
import { type Choice, deleteDecisions } from '../../features/decisions/store.js';
import { keyFromTyped, requireTable } from '../../features/inventory/typed-names.js';
import { LakemapError } from '../../model/errors.js';
import { fullName, keyOf } from '../../model/names.js';
import { fieldGrid } from '../../text/grid.js';
import { type Presentation, printList } from '../output/results.js';
import { textTable } from '../output/text-table.js';
import type { Reading } from '../reading.js';

const PRESENTATION: Presentation<Decision> = {
  ...fieldGrid(
    ['table', 'decision', 'reason', 'decided_at', 'state', 'gone_at', 'owner', 'freed_bytes'],
    (decision) => [decision],
  ),
  text: (decisions, width) =>
    textTable(
      decisions.map(({ table, decision, decided_at, state, reason }) => [
        table,
        decision,
        decided_at.slice(0, 10),
        state,
        reason,
      ]),
      { headings: ['table', 'decision', 'decided', 'state', 'reason'], width },
    ),
};

export async function decide(
  { cli, view }: Reading,
  typed: string | undefined,
  choice: Choice | undefined,
  { reason, undo = false }: { reason?: string; undo?: boolean },
): Promise<void> {
  if (typed === undefined && reason === undefined && !undo) {
    const count = await printList(cli, [await reportDecisions(view)], PRESENTATION);

    return count === 0 ? cli.remark('Nothing has been decided.') : undefined;
  }

  if (typed === undefined || undo === (choice !== undefined)) {
    throw new LakemapError(
      'usage',
      'Name a table, and then either keep, asked or approved, or --undo: `lakemap decide TABLE keep --reason TEXT`.',
    );
  }

  if (choice === undefined) {
    const count = await deleteDecisions(view.db, [keyFromTyped(typed)]);

    return cli.remark(
      count > 0 ? 'The decision is taken back.' : `There is no decision on ${typed}.`,
    );
  }

  const table = await requireTable(view, typed);
  const name = fullName(table.name);

  await record(view, new Map([[keyOf(table.name), table]]), { choice, reason });

  if (cli.options.format === 'table') return cli.remark(`Recorded "${choice}" for ${name}.`);

  const recorded = (await reportDecisions(view)).filter((each) => each.table === name);
  await printList(cli, [recorded], PRESENTATION);
}
