import { chunk, partition } from 'es-toolkit/array';
import pMap from 'p-map';
import { isKind, LakemapError } from '../../../model/errors.js';
import { createFilter, type Filter } from '../../../model/filters.js';
import { type InventoryRecord, UNDESCRIBED } from '../../../model/inventory.js';
import { fullName, HIVE_METASTORE, type TableName, withInstance } from '../../../model/names.js';
import type { HiveProbe, Probe } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { UNKNOWN_TABLE_TYPE } from '../../../model/table-types.js';
import type { Finding } from '../../reader.js';
import type { WorkspaceConfig } from '../config/settings.js';
import { namedOnly } from '../incomplete-records.js';
import { mapNames } from '../map-names.js';
import { cureFor } from './cures.js';
import { toDetails, toSchemaContent } from './descriptions.js';
import { type HiveStatements, isRefusal, STATEMENTS_AT_ONCE } from './statements.js';
import { HiveTableReader, type TableReading } from './table-reader.js';

type SchemaName = Omit<TableName, 'table'>;

/** Each object costs a statement, and a crash loses a whole page, so pages are small. */
const MOST_OBJECTS_PER_PAGE = 50;

const BOUNDED = { concurrency: STATEMENTS_AT_ONCE };

/** A workspace's legacy metastore, which no system table describes and only SQL can read. */
export class HiveMetastore {
  readonly #statements: HiveStatements;
  readonly #source: WorkspaceConfig;
  readonly #filter: Filter;
  readonly #pageSize: number;

  constructor(statements: HiveStatements, source: WorkspaceConfig) {
    this.#statements = statements;
    this.#source = source;
    this.#filter = createFilter(source.reads.filters);
    this.#pageSize = Math.min(source.pageSize, MOST_OBJECTS_PER_PAGE);
  }

  principal(): Promise<string | null> {
    return this.#statements.principal();
  }

  async probe(principal: string | null): Promise<HiveProbe> {
    const catalog = withInstance(HIVE_METASTORE, this.#source.reads.filters.instance);
    if (this.#filter({ catalog })) return { catalog, state: 'off' };

    try {
      const schemas = await this.#statements.schemas();

      return schemas ? { catalog, state: 'readable', schemas } : { catalog, state: 'absent' };
    } catch (error) {
      // If the warehouse refuses the reader, the run goes on over REST, and only Hive is lost.
      if (!isRefusal(error) && !isKind(error, 'invalid')) throw error;

      const cure = cureFor(error, principal);

      return { catalog, state: 'unreadable', problem: error.message, cure };
    }
  }

  /** The catalog, and then its schemas. The cursor is a schema's name. */
  async *list(hive: HiveProbe, after: Cursor | undefined): AsyncGenerator<Page<InventoryRecord>> {
    if (hive.state === 'off' || hive.state === 'absent') return;

    const { catalog } = hive;

    if (after === undefined) {
      yield {
        items: [{ kind: 'catalogs', name: { catalog }, content: UNDESCRIBED }],
        cursor: [''],
      };
    }

    const schemas = hive.state === 'readable' ? hive.schemas : [];
    const remaining = schemas.filter((schema) => follows(schema, after));

    for (const page of chunk(remaining, this.#pageSize)) {
      const items = await pMap(page, (schema) => this.#readSchema(catalog, schema), BOUNDED);

      yield { items, cursor: page.slice(-1) };
    }
  }

  /** A schema's tables, with their text and statistics. The cursor is a table's name. */
  async *readTables(
    schema: SchemaName,
    probe: Probe,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const { reads } = this.#source;
    const reader = new HiveTableReader(this.#statements, reads, mapNames(this.#source, probe));

    try {
      const listed = await this.#listTables(schema);
      const [wanted, unwanted] = partition(listed, ({ name, type }) => !this.#filter(name, type));

      // Tables that the filters leave out are listed by name only, so that they are counted.
      if (after === undefined && unwanted.length > 0) {
        yield { items: unwanted.map(({ name, type }) => namedOnly(name, type)), cursor: [''] };
      }

      const remaining = wanted.filter(({ name }) => follows(name.table, after));

      for (const page of chunk(remaining, this.#pageSize)) {
        const readings = await pMap(page, ({ name, type }) => reader.read(name, type), BOUNDED);
        if (page[0] === wanted[0]) refuseIfAllDenied(readings);

        yield {
          items: readings.flatMap(({ records }) => records),
          notes: readings.flatMap(({ notes }) => notes),
          cursor: page.slice(-1).map(({ name }) => name.table),
        };
      }
    } catch (error) {
      if (!isRefusal(error)) throw error;

      const cure = cureFor(error, probe.principal, schema.schema);

      throw new LakemapError(error.kind, `${error.message} ${cure}`);
    }
  }

  /** Whether the catalog answers, and which of its schemas do not. */
  async examine(hive: HiveProbe, { principal }: Probe): Promise<Finding[]> {
    if (hive.state === 'off' || hive.state === 'absent') return [];

    const finding = { subject: HIVE_METASTORE, loses: 'the tables of the Hive metastore' };

    if (hive.state === 'unreadable') {
      return [{ ...finding, status: 'partial', problem: hive.problem, cure: hive.cure }];
    }

    const examineSchema = async (schema: string): Promise<Finding[]> => {
      try {
        await this.#statements.names('TABLES', schema);

        return [];
      } catch (error) {
        if (!isRefusal(error)) throw error;

        const subject = fullName({ catalog: hive.catalog, schema });
        const loses = 'the tables of this schema';
        const cure = cureFor(error, principal, schema);

        return [{ subject, loses, status: 'partial', problem: error.message, cure }];
      }
    };

    const wanted = hive.schemas.filter(
      (schema) => !this.#filter({ catalog: hive.catalog, schema }),
    );
    const refused = await pMap(wanted, examineSchema, BOUNDED);

    return [{ ...finding, status: 'ok', problem: null, cure: null }, ...refused.flat()];
  }

  close(): Promise<void> {
    return this.#statements.close();
  }

  /** A refusal is not reported here: the read of the schema's tables will meet it too. */
  async #readSchema(catalog: string, schema: string): Promise<InventoryRecord> {
    const record = { kind: 'schemas', name: { catalog, schema }, content: UNDESCRIBED } as const;
    if (this.#filter(record.name)) return record;

    try {
      const details = toDetails(await this.#statements.describeSchema(schema));

      return { ...record, content: toSchemaContent(details, this.#source.reads) };
    } catch (error) {
      if (!isRefusal(error)) throw error;

      return { ...record, isIncomplete: true };
    }
  }

  async #listTables(schema: SchemaName): Promise<{ name: TableName; type: string }[]> {
    const tables = await this.#statements.names('TABLES', schema.schema);
    const names = tables.map((table) => ({ ...schema, table }));

    // DESCRIBE tells views from tables later. It matters now only if the filters treat them
    // differently.
    const mustKnow = names.some(
      (name) => !this.#filter(name, 'VIEW') !== !this.#filter(name, UNKNOWN_TABLE_TYPE),
    );
    const views = new Set(mustKnow ? await this.#statements.names('VIEWS', schema.schema) : []);

    return names.map((name) => ({
      name,
      type: views.has(name.table) ? 'VIEW' : UNKNOWN_TABLE_TYPE,
    }));
  }
}

function follows(name: string, after: Cursor | undefined): boolean {
  return name > (after?.[0] ?? '');
}

/** If the reader can list a schema but describe nothing in it, the whole schema is refused. */
function refuseIfAllDenied(readings: TableReading[]): void {
  const [first] = readings;
  const areAllDenied = readings.every(({ refusal }) => refusal?.kind === 'denied');

  if (first?.refusal && areAllDenied) throw first.refusal;
}
