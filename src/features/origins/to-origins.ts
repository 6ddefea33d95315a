import type { Step } from '../../engine/step.js';
import { createFilter } from '../../model/filters.js';
import { type InventoryRecord, isViewType, type Table } from '../../model/inventory.js';
import { keyOf } from '../../model/names.js';
import type { FirstWrite, TableOrigin } from '../../model/origins.js';
import { DAY_MS, HOUR_MS } from '../../model/time.js';
import type { Source } from '../../sources/source.js';
import { analyser } from '../../sql/analyser.js';
import type { StatementLineage } from '../../sql/lineage.js';
import { readTables } from '../inventory/store/tables.js';

/** A long query creates its table as it ends, and an empty table can be filled some hours later. */
const AROUND_CREATION = { before: HOUR_MS, after: DAY_MS };

/** The origins among some writes: those that came as one of the source's tables was created. */
export async function toOrigins(
  step: Step,
  source: Source,
  writes: FirstWrite[],
): Promise<InventoryRecord<'origins'>[]> {
  const keys = writes.map(({ table }) => keyOf(table));
  const tables = await readTables(step.view, keys);
  const filter = createFilter(source.reads.filters);
  const origins: InventoryRecord<'origins'>[] = [];

  for (const write of writes) {
    const table = tables.get(keyOf(write.table));
    if (!table?.sources.includes(source.id) || isViewType(table.type)) continue;
    if (table.createdAt !== null && !isAround(write.at, table.createdAt)) continue;

    const statement = await writingStatement(write.sql);
    await step.yieldIfDue();

    // With no time to go by, only a statement can show that it made the table.
    if (table.createdAt === null && statement?.creation !== 'new') continue;

    const from = write.from.filter((end) => !('table' in end && filter(end.table)?.denied));
    const content = { ...toOrigin(write, statement, table), from };

    origins.push({ kind: 'origins', name: table.name, content });
  }

  return origins;
}

function isAround(time: number, createdAt: number): boolean {
  return time >= createdAt - AROUND_CREATION.before && time <= createdAt + AROUND_CREATION.after;
}

async function writingStatement(sql: string | null): Promise<StatementLineage | undefined> {
  const analysis = sql === null ? undefined : await analyser.lineage({ sql });

  return analysis && 'result' in analysis
    ? analysis.result.find(({ writes, isTemporary }) => writes !== null && !isTemporary)
    : undefined;
}

function toOrigin(
  write: FirstWrite,
  statement: StatementLineage | undefined,
  table: Table,
): TableOrigin {
  const { at, from, by, user } = write;
  const isShallow = statement?.copy === 'shallow_clone' || table.type.endsWith('_SHALLOW_CLONE');

  return {
    at,
    from,
    by,
    user,
    kind: isShallow ? 'clone' : kindOf(write, statement, table),
    isShallow,
    isFiltered: statement ? statement.copy === 'filtered_projection' : null,
    createdAt: table.createdAt,
  };
}

function kindOf(
  { from, unchangedColumns }: FirstWrite,
  statement: StatementLineage | undefined,
  { columns }: Table,
): TableOrigin['kind'] {
  if (from.length > 1) return 'transformation';
  if (from.length === 0) return null;

  if (statement === undefined) return unchangedColumns === columns?.length ? 'projection' : null;
  if (statement.copy === null) return 'transformation';

  return statement.copy === 'deep_clone' ? 'clone' : 'projection';
}
