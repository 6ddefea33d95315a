import { getOrCreate, groupBy, largest } from '../../model/collections.js';
import { ALL_COLUMNS, GUESS_MARK } from '../../model/consumers.js';
import type { Input } from '../../model/definitions.js';
import type { Table } from '../../model/inventory.js';
import type { ReportedEnd } from '../../model/lineage.js';
import {
  keyOf,
  meansHive,
  parseGlueCatalog,
  quotePart,
  type TableName,
  withInstance,
} from '../../model/names.js';
import { analyser } from '../../sql/analyser.js';
import type {
  Analysis,
  ColumnName,
  SqlDialect,
  StatementLineage,
  WrittenName,
} from '../../sql/lineage.js';
import { parseWrittenName } from '../../sql/names.js';
import { sortedUnique } from '../../text/phrases.js';

/** The session in which some SQL is assumed to have run. */
export interface SqlContext {
  catalog?: string;
  schema?: string;
  instance?: string;
  /** What the map calls the Hive metastore of the workspace. */
  hiveCatalog?: string;
  /** Tables that the SQL is known to have touched, which show what its unqualified names meant. */
  touched?: TableName[];
  /** All the tables that a view reads. Its text may put them in schemas of other names. */
  baseTables?: TableName[];
  /** Another name for `catalog`, perhaps. */
  catalogAlias?: string;
  /** Skips the columns of a script that writes nothing, which saves a second parse. */
  skipsColumnsOfReads?: boolean;
  /** When it ran, if that was in the past. */
  ranAt?: number;
  findTables(keys: string[]): Promise<ReadonlyMap<string, Table>>;
}

export interface ResolvedName {
  end: ReportedEnd;
  /** Set if the inventory has it. */
  table?: Table;
}

export interface ResolvedScript {
  statements: StatementLineage[];
  /** The same, as resolved without any table's columns. It stays true when tables are altered. */
  outline: StatementLineage[];
  /** A name that could not be placed has no entry. */
  places: ReadonlyMap<WrittenName, ResolvedName>;
}

/** What Athena and Spark call the Glue catalog of the account in which they run. */
const OWN_GLUE_CATALOG = ['awsdatacatalog', 'spark_catalog'];

/** Parses once to learn which tables it names, and resolves again with their columns. */
export async function readSql(
  sql: string,
  dialect: SqlDialect | undefined,
  context: SqlContext,
): Promise<Analysis<ResolvedScript>> {
  const outline = await analyser.lineage({ sql, dialect });
  if ('failure' in outline) return outline;

  const places = await resolveNames(
    outline.result.flatMap(({ reads, writes, changes }) =>
      [...reads, writes ?? [], changes ?? []].flat(),
    ),
    context,
  );

  if (context.skipsColumnsOfReads && !outline.result.some(({ writes }) => writes)) {
    return { result: { statements: outline.result, outline: outline.result, places } };
  }

  const schemas = new Map(
    [...places].flatMap(([name, { table }]) =>
      table?.columns ? [[name, table.columns.map((column) => column.name)] as const] : [],
    ),
  );

  const { ranAt = Number.POSITIVE_INFINITY } = context;
  const altered = new Set(
    [...places].flatMap(([name, { table }]) => (table && lastAltered(table) > ranAt ? name : [])),
  );

  const resolved =
    schemas.size === 0 ? outline : await analyser.lineage({ sql, dialect, schemas, altered });

  if ('failure' in resolved) return resolved;

  return { result: { statements: resolved.result, outline: outline.result, places } };
}

/** The latest time at which a table's columns can have changed. */
export function lastAltered({ createdAt, updatedAt }: Table): number {
  return largest([createdAt, updatedAt]) ?? Number.MAX_SAFE_INTEGER;
}

/** Resolves names to tables. A name that takes a default resolves only if the table exists. */
export async function resolveNames(
  names: WrittenName[],
  context: SqlContext,
): Promise<Map<WrittenName, ResolvedName>> {
  const places = new Map<WrittenName, ResolvedName>();
  const candidates: { written: WrittenName; name: TableName; isWhole: boolean }[] = [];

  for (const written of new Set(names)) {
    const reference = parseWrittenName(written);

    if ('path' in reference) {
      if (reference.path.includes('/')) places.set(written, { end: reference });
      continue;
    }

    const { parts } = reference;

    // In a pipeline, LIVE stands for the schema that it publishes to. A real schema wins over that.
    const standsForDefault =
      parts.length === 2
        ? parts[0] === 'live'
        : parts.length === 3 && parts[0] === context.catalogAlias?.toLowerCase();

    for (const reading of standsForDefault ? [parts.slice(1), parts] : [parts]) {
      const touched =
        onlyOneEndingIn(reading, context.touched) ??
        onlyOneEndingIn(reading.slice(-2), context.baseTables) ??
        onlyOneEndingIn(reading.slice(-1), context.baseTables);
      const name = touched ?? completed(reading, context);

      if (name)
        candidates.push({ written, name, isWhole: Boolean(touched) || reading.length === 3 });
    }
  }

  const tables = await context.findTables(candidates.map(({ name }) => keyOf(name)));

  for (const { written, name, isWhole } of candidates) {
    const table = tables.get(keyOf(name));

    if (table || isWhole)
      places.set(written, { end: { table: table?.name ?? name, type: null }, table });
  }

  return places;
}

/**
 * Every column that some statements use, or would if its table had it. A bare name in a subquery is
 * taken for the inner table's, and is only a guess for the outer one's.
 */
export function columnsUsedBy(statements: StatementLineage[]): ColumnName[] {
  return statements.flatMap(({ used, mayUse, usesAllOf }) => {
    const placed = new Set(used.map(({ column }) => column));

    return [
      ...used,
      ...mayUse.map(({ table, column }) => ({
        table,
        column: placed.has(column) ? column + GUESS_MARK : column,
      })),
      ...usesAllOf.map((table) => ({ table, column: ALL_COLUMNS })),
    ];
  });
}

/**
 * What flows from each of some tables into named outputs, spelled as the inventory spells it. `used`
 * has the columns that are used in any way.
 */
export function toInputs(
  reads: WrittenName[],
  outputs: { name: string; from: ColumnName[] }[],
  places: ResolvedScript['places'],
  used?: ColumnName[],
): Input[] {
  const inputs = new Map<string, Input>();

  const inputFrom = (written: WrittenName): Input | undefined => {
    const end = places.get(written)?.end;
    if (end === undefined) return undefined;

    return getOrCreate(inputs, JSON.stringify(end), () => ({ end, columns: [] }));
  };

  for (const written of reads) inputFrom(written);

  for (const { name, from } of outputs) {
    for (const { table, column } of from) {
      inputFrom(table)?.columns.push({
        source: columnSpelling(column, places.get(table)?.table),
        target: name,
      });
    }
  }

  if (used === undefined) return [...inputs.values()];

  const usedOf = groupBy(used, ({ table }) => inputFrom(table));

  return [...inputs.values()].map((input) => ({
    ...input,
    used: sortedUnique((usedOf.get(input) ?? []).map(({ column }) => column.toLowerCase())),
  }));
}

export function columnSpelling(column: string, table: Pick<Table, 'columns'> | undefined): string {
  return (
    table?.columns?.find(({ name }) => name.toLowerCase() === column.toLowerCase())?.name ?? column
  );
}

function onlyOneEndingIn(parts: string[], tables: TableName[] = []): TableName | undefined {
  const ending = `.${parts.map(quotePart).join('.')}`;
  const matches = new Map(
    tables.filter((table) => keyOf(table).endsWith(ending)).map((table) => [keyOf(table), table]),
  );

  return matches.size === 1 ? [...matches.values()][0] : undefined;
}

function completed(
  parts: string[],
  { catalog, schema, instance, hiveCatalog }: SqlContext,
): TableName | undefined {
  const [table, ownSchema = schema, ownCatalog, fourth] = parts.toReversed();
  if (table === undefined || ownSchema === undefined || fourth !== undefined) return undefined;

  const runsInGlue = catalog !== undefined && parseGlueCatalog(catalog) !== undefined;

  if (ownCatalog === undefined || (runsInGlue && OWN_GLUE_CATALOG.includes(ownCatalog))) {
    return catalog === undefined ? undefined : { catalog, schema: ownSchema, table };
  }

  if (hiveCatalog !== undefined && meansHive(ownCatalog)) {
    return { catalog: hiveCatalog, schema: ownSchema, table };
  }

  return runsInGlue
    ? undefined
    : { catalog: withInstance(ownCatalog, instance), schema: ownSchema, table };
}
