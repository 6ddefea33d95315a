import type { Step } from '../../engine/step.js';
import { createFilter } from '../../model/filters.js';
import type { Table } from '../../model/inventory.js';
import { tableKeyOf } from '../../model/lineage.js';
import { keyOf } from '../../model/names.js';
import { type FirstWrite, isCopying, ONE_WRITE_MS, type TableOrigin } from '../../model/origins.js';
import { isViewType } from '../../model/table-types.js';
import { DAY_MS, HOUR_MS } from '../../model/time.js';
import type { Source } from '../../sources/source.js';
import { analyser } from '../../sql/analyser.js';
import { PATH_PREFIX, type StatementLineage } from '../../sql/lineage.js';
import { readTables } from '../inventory/store/tables.js';
import { readFlows } from '../lineage/statement-flows.js';
import { classifyOrigin } from './classify-origin.js';
import type { OriginRecord } from './store.js';

/** A long query creates its table as it ends, and an empty table can be filled some hours later. */
const AROUND_CREATION = { before: HOUR_MS, after: DAY_MS };

/** What some writes show of a source's tables: what made each, and whether it was written later. */
export async function toOrigins(
  step: Step,
  source: Source,
  writes: FirstWrite[],
): Promise<OriginRecord[]> {
  const keys = writes.flatMap((write) => [keyOf(write.table), mappedSourceOf(write) ?? []].flat());
  const tables = await readTables(step.view, keys);
  const filter = createFilter(source.reads.filters);
  const records: OriginRecord[] = [];

  for (const write of writes) {
    const table = tables.get(keyOf(write.table));
    if (!table?.sources.includes(source.id) || isViewType(table.type)) continue;

    const { createdAt } = table;

    records.push(...laterWriteOf(table, write));
    if (createdAt !== null && !isAround(write.at, createdAt)) continue;

    const statement = await writingStatement(write.sql);
    await step.yieldIfDue();

    // The origin of a table that was made empty is the write that filled it.
    if (statement && makesEmptyTable(statement)) continue;

    // With no time to go by, only a statement can show that it made the table.
    if (createdAt === null && statement?.creation !== 'new') continue;

    const { at, by, user } = write;
    const from = write.from.filter((end) => !('table' in end && filter(end.table)?.denied));
    const how = classifyOrigin(write, statement, table, tables.get(mappedSourceOf(write) ?? ''));
    const flows = isCopying(how) ? undefined : await flowsOf(step, { ...write, from }, table);

    records.push({
      kind: 'origins',
      name: table.name,
      content: { at, from, by, user, ...how, flows, createdAt },
    });
  }

  return records;
}

async function flowsOf(
  { view }: Step,
  { from, sql, mappings }: FirstWrite,
  table: Table,
): Promise<TableOrigin['flows']> {
  const sources = from.flatMap((end) => ('table' in end ? end.table : []));
  if (sources.length === 0) return undefined;

  const parsed = sql === null ? undefined : await readFlows(view, sql, table, sources);
  const stated = sources
    .map(keyOf)
    .map((key) => ({ table: key, columns: parsed?.bySource.get(key) ?? [] }));

  const traced = new Set(stated.flatMap(({ columns }) => columns.map(({ target }) => target)));
  const mapped = (mappings?.renames ?? []).filter(({ target }) => !traced.has(target));

  return [...stated, { table: null, columns: mapped }].filter(({ columns }) => columns.length > 0);
}

/** The source is needed only where column lineage must stand in for the statement. */
function mappedSourceOf({ from, mappings }: FirstWrite): string | undefined {
  return from.length === 1 && mappings?.isOneToOne ? tableKeyOf(from[0]) : undefined;
}

function laterWriteOf({ name, createdAt }: Table, { lastWrite }: FirstWrite): OriginRecord[] {
  if (createdAt === null || lastWrite <= createdAt + ONE_WRITE_MS) return [];

  const at = Math.min(lastWrite, createdAt + 2 * AROUND_CREATION.after);

  return [{ kind: 'later_writes', name, content: { at, createdAt } }];
}

function makesEmptyTable({ creation, copy, outputs, stars, reads }: StatementLineage): boolean {
  const hasRows = copy !== null || outputs.length + stars.length > 0;

  return creation !== null && !hasRows && !reads.some((name) => name.startsWith(PATH_PREFIX));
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
