import { uniqBy } from 'es-toolkit/array';
import type { Input } from '../../model/definitions.js';
import type { Exclusion, Filter } from '../../model/filters.js';
import type { Table } from '../../model/inventory.js';
import { type ReportedEnd, tableKeyOf } from '../../model/lineage.js';
import { keyOf } from '../../model/names.js';
import type { StatementRuns } from '../../model/usage.js';
import { type FailureReason, UNNAMED } from '../../sql/lineage.js';
import { sortedUnique } from '../../text/phrases.js';
import {
  columnSpelling,
  lastAltered,
  readSql,
  type SqlContext,
  toInputs,
} from '../lineage/sql-reading.js';
import { type NamedTable, namedTables } from './named-tables.js';

/** What a statement did. Tables are keys. */
export interface Effects {
  operation: string | null;
  reads: string[];
  writes: string[];
  columns: { table: string; column: string }[];
  flows: { target: ReportedEnd; inputs: Input[] }[];
  named: NamedTable[];
  /** Whether it is a CREATE or a REPLACE. */
  creates?: boolean;
  /** The tables that parsing looked for in the map, whether or not it found them. */
  lookedUp: string[];
  /** For a statement with flows, when each of its tables was last altered. */
  alterations: number[];
  /** Why it may have touched more than this. */
  gap?: FailureReason | 'unplaced' | 'opaque' | 'hidden' | 'skipped';
}

export const NO_EFFECTS: Effects = {
  operation: null,
  reads: [],
  writes: [],
  columns: [],
  flows: [],
  named: [],
  lookedUp: [],
  alterations: [],
};

export function hasLineage({ reads, writes }: StatementRuns): boolean {
  return reads.length > 0 || writes.length > 0;
}

/** For a statement whose tables lineage has recorded. It needs nothing from the map. */
export async function parseNamedTables(sql: string, context: SqlContext): Promise<Effects> {
  const analysis = await readSql(sql, undefined, { ...context, findTables: async () => new Map() });

  return { ...NO_EFFECTS, named: 'result' in analysis ? namedTables(analysis.result) : [] };
}

export async function parseEffects(sql: string, context: SqlContext): Promise<Effects> {
  const lookedUp: string[] = [];

  const analysis = await readSql(sql, undefined, {
    ...context,
    findTables(keys) {
      lookedUp.push(...keys);

      return context.findTables(keys);
    },
  });
  if ('failure' in analysis) return { ...NO_EFFECTS, gap: analysis.failure.reason };

  const { statements, places } = analysis.result;
  const lasting = statements.filter(({ isTemporary }) => !isTemporary);

  const keysOf = (names: string[]): string[] =>
    sortedUnique(names.flatMap((name) => tableKeyOf(places.get(name)?.end) ?? []));

  const read = statements.flatMap(({ reads, writes }) => reads.filter((name) => name !== writes));
  const written = lasting.flatMap(({ writes, changes }) => writes ?? changes ?? []);

  const columns = statements
    .flatMap(({ used }) => used)
    .flatMap(({ table: name, column }) => {
      const table = places.get(name)?.table;

      return table ? { table: keyOf(table.name), column: columnSpelling(column, table) } : [];
    });

  const alterations = [...places.values()].flatMap(({ table }) =>
    table ? lastAltered(table) : [],
  );
  const isOutdated = alterations.some((time) => time > (context.ranAt ?? time));

  const flows = lasting.flatMap(({ writes, reads, outputs }) => {
    const target = places.get(writes ?? '');
    const named = outputs
      .filter(({ name }) => name !== UNNAMED)
      .map(({ name, from }) => ({ name: columnSpelling(name, target?.table), from }))
      // A star gives today's columns, and some may have been added since the target was written.
      .filter(({ name }) => !isOutdated || hasColumn(target?.table, name));

    return target ? { target: target.end, inputs: toInputs(reads, named, places) } : [];
  });

  const unplaced = [...read, ...written].every((name) => places.has(name)) ? undefined : 'unplaced';

  return {
    operation:
      (lasting.find(({ writes, changes }) => writes ?? changes) ?? statements.at(-1))?.operation ??
      null,
    reads: keysOf(read),
    writes: keysOf(written),
    columns: uniqBy(columns, (each) => JSON.stringify(each)),
    flows,
    named: namedTables(analysis.result),
    creates: lasting.some(({ creation }) => creation !== null),
    lookedUp,
    alterations: flows.length > 0 ? alterations : [],
    gap: statements.some(({ isOpaque }) => isOpaque) ? 'opaque' : unplaced,
  };
}

/** Recorded lineage takes precedence over parsing. A written table does not count as read. */
export function combine(runs: StatementRuns, parsed: Effects): Effects {
  const recorded = { reads: runs.reads.map(keyOf), writes: runs.writes.map(keyOf) };

  const writes = recorded.writes.length > 0 ? recorded.writes : parsed.writes;
  const reads =
    recorded.reads.length > 0
      ? recorded.reads.filter((key) => !writes.includes(key))
      : parsed.reads;

  return {
    ...parsed,
    operation: parsed.operation ?? runs.type,
    reads: sortedUnique(reads),
    writes: sortedUnique(writes),
    gap: hasLineage(runs) ? undefined : parsed.gap,
  };
}

/** Leaves out the tables that are not in the map, and the flows that the filters would not let be edges. */
export function narrowed(effects: Effects, own: ReadonlySet<string>, filter: Filter): Effects {
  const exclusionOf = (end: ReportedEnd): Exclusion | undefined =>
    'table' in end ? filter(end.table) : undefined;

  const flows = effects.flows
    .filter(({ target }) => exclusionOf(target) === undefined)
    .map(({ target, inputs }) => ({
      target,
      inputs: inputs.filter(({ end }) => !exclusionOf(end)?.denied),
    }));

  return {
    ...effects,
    reads: effects.reads.filter((key) => own.has(key)),
    writes: effects.writes.filter((key) => own.has(key)),
    flows,
  };
}

/** A table whose columns are unknown may have any. */
function hasColumn(table: Table | undefined, column: string): boolean {
  return table?.columns?.some(({ name }) => name === column) ?? true;
}
