import { readMapTime } from '../../engine/increments.js';
import { groupBy, largest } from '../../model/collections.js';
import { ALL_COLUMNS, consumerKey, isNamed, type Use } from '../../model/consumers.js';
import { nodeKey } from '../../model/lineage.js';
import { batchesOf } from '../../store/batches.js';
import { sortedUnique } from '../../text/phrases.js';
import { cadenceOf } from '../changes/cadence.js';
import { comparableTables } from '../changes/comparable.js';
import type { RunPair } from '../changes/run-pair.js';
import { diffTables, type TableChange, type TableDiff } from '../changes/table-changes.js';
import { diffViews } from '../changes/view-changes.js';
import { byName, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { type PlacedUse, UseReader } from '../consumers/use-reader.js';
import { combineUses, withWorkspaces } from '../consumers/uses.js';
import { willReadAgain } from '../impact/affected-consumers.js';
import { compareTypes } from '../impact/migration/type-changes.js';
import { readTables } from '../inventory/store/tables.js';
import { type ActiveEdge, activeEdgesAround } from '../lineage/store/edges.js';
import type { BreakingChangeAlert } from './alert.js';

type Loss = Pick<BreakingChangeAlert, 'table' | 'column' | 'retyped'>;

/** Tables and columns that were dropped or retyped, and that a view or a consumer still uses directly. */
export async function findBreakingChanges(runs: RunPair): Promise<BreakingChangeAlert[]> {
  const diff = await diffTables(runs);
  const isComparable = await comparableTables(runs, ['tables']);
  const times = { before: await readMapTime(runs.from), now: await readMapTime(runs.to) };
  const reader = new UseReader(runs.to);
  const alerts: BreakingChangeAlert[] = [];

  const redone = new Set(
    [...diff.removed, ...(await diffViews(runs))].map(({ full_name }) => full_name.toLowerCase()),
  );

  for (const losses of batchesOf(lossesIn(diff))) {
    const keys = sortedUnique(losses.map(({ table }) => table.toLowerCase()));
    const [earlier, later] = [await readTables(runs.from, keys), await readTables(runs.to, keys)];

    // A view's edge can lose a column together with its table, though the view's text still names it.
    const kept = (await activeEdgesAround(runs.from, keys, 'downstream')).filter(
      ({ target }) => !redone.has(nodeKey(target)),
    );
    const edges = [...kept, ...(await activeEdgesAround(runs.to, keys, 'downstream'))];
    const edgesFrom = groupBy(edges.filter(leadsToView), ({ source }) => nodeKey(source));

    const uses = await reader.readOwn(keys);
    const names = await readConsumerNames(runs.to, [...uses.values()].flat());

    for (const loss of losses) {
      const key = loss.table.toLowerCase();
      const table = earlier.get(key);
      const areColumnsUnread = later.has(key) && !later.get(key)?.columns?.length;
      if (!table || !isComparable(table) || areColumnsUnread) continue;

      const column = loss.column?.toLowerCase();

      const views = (edgesFrom.get(key) ?? []).filter((edge) => edgeUses(edge, column));
      const consumers = readersAmong(uses.get(key) ?? [], column)
        .filter((use) => stillUses(use, column, times))
        .map((use) => toReportedConsumer(use, names))
        .filter(({ is_deleted }) => !is_deleted);

      if (views.length + consumers.length === 0) continue;

      alerts.push({
        on: 'breaking_change',
        ...loss,
        views: sortedUnique(views.map(({ target }) => target.name)),
        consumers: consumers.sort(byName),
      });
    }

    await runs.pause();
  }

  return alerts;
}

function lossesIn({ removed, changed }: TableDiff): Loss[] {
  return [
    ...removed.map(({ full_name }) => ({ table: full_name, column: null, retyped: null })),
    ...changed.flatMap(lostColumns),
  ];
}

/** Neither a name in another case nor a type that holds all of the old values is a loss. */
function lostColumns({ full_name: table, columns }: TableChange): Loss[] {
  const added = new Set(columns.added.map(({ name }) => name.toLowerCase()));
  const dropped = columns.removed.filter(({ name }) => !added.has(name.toLowerCase()));

  const retyped = columns.changed.flatMap(({ name, field, from, to }) =>
    field === 'type_name' && from && to && compareTypes(String(from), String(to)) === 'other'
      ? { table, column: name, retyped: { from: String(from), to: String(to) } }
      : [],
  );

  return [...dropped.map(({ name }) => ({ table, column: name, retyped: null })), ...retyped];
}

function leadsToView({ kind, target }: ActiveEdge): boolean {
  return kind === 'VIEW' && target.kind === 'table';
}

function edgeUses({ columns, usedColumns }: ActiveEdge, column: string | undefined): boolean {
  return (
    column === undefined ||
    Boolean(usedColumns?.includes(column)) ||
    columns.some(({ source }) => source.toLowerCase() === column)
  );
}

/** One use for each consumer. A job that both writes and reads a table may drop it as it likes. */
function readersAmong(uses: PlacedUse[], column: string | undefined): Use[] {
  const direct = withWorkspaces(uses).filter(
    (use) => use.isSure && isNamed(use) && use.role !== 'indirect',
  );

  return [...groupBy(direct, consumerKey).values()].flatMap((own) => {
    const reads = own.filter(({ role }) => role !== 'write');
    const isOwnTable = column === undefined && reads.length < own.length;

    return reads.length === 0 || isOwnTable ? [] : combineUses(reads);
  });
}

/** It had not stopped before the change, and the last of its statements that are known used the column. */
function stillUses(
  use: Use,
  column: string | undefined,
  { before, now }: Record<'before' | 'now', number>,
): boolean {
  const cadence = cadenceOf(use);

  // A person has no saved definition that could break, only a habit.
  const hadStopped = cadence ? cadence.overdueAt < before : use.kind === 'user';
  if (hadStopped || willReadAgain(use, now) !== 'sure') return false;
  if (column === undefined) return true;

  const newest = largest(use.columns.map(({ lastSeen }) => lastSeen));

  return use.columns.some(
    ({ names, lastSeen }) =>
      lastSeen === newest && (names.includes(column) || names.includes(ALL_COLUMNS)),
  );
}
