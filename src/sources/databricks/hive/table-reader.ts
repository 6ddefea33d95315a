import type { LakemapError } from '../../../model/errors.js';
import type { Column, InventoryRecord } from '../../../model/inventory.js';
import {
  fullName,
  meansHive,
  splitName,
  type TableName,
  withInstance,
} from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import { isViewType } from '../../../model/table-types.js';
import { profilingFilter, type ReadSettings } from '../config/reads.js';
import { earlierProfile, earlierView, namedOnly } from '../incomplete-records.js';
import type { MapNames } from '../map-names.js';
import {
  type Details,
  type HiveTableDescription,
  isCutShort,
  parseDescription,
  toColumnProfile,
  toDetails,
  toProfile,
  toTableContent,
} from './descriptions.js';
import { type HiveStatements, isTableRefusal } from './statements.js';

export interface TableReading {
  records: InventoryRecord[];
  notes: Note[];
  /** Why the table could not be described at all. */
  refusal?: LakemapError;
}

/** ANALYZE keeps no statistics for nested types. */
const NESTED_TYPE = /^(array|map|struct)</i;

/** Reads one table or view. It takes one statement, unless that leaves something out. */
export class HiveTableReader {
  readonly #statements: HiveStatements;
  readonly #reads: ReadSettings;
  readonly #names: MapNames;
  readonly #isProfiled: (name: TableName) => boolean;

  constructor(statements: HiveStatements, reads: ReadSettings, names: MapNames) {
    this.#statements = statements;
    this.#reads = reads;
    this.#names = names;
    this.#isProfiled = profilingFilter(reads);
  }

  /** `listedType` is the type to record if the table cannot be described. */
  async read(name: TableName, listedType: string): Promise<TableReading> {
    try {
      const rows = await this.#statements.describeTable(name.schema, name.table);

      return await this.#complete(name, parseDescription(rows, this.#reads));
    } catch (error) {
      if (!isTableRefusal(error)) throw error;

      return {
        records: [
          { ...namedOnly(name, listedType), isIncomplete: true },
          earlierView(name),
          ...(this.#isProfiled(name) ? [earlierProfile(name, '')] : []),
        ],
        notes: [unreadWarning(name, 'its columns', error)],
        refusal: error,
      };
    }
  }

  /** Each further statement can be refused, which loses only the part that it was for. */
  async #complete(name: TableName, described: HiveTableDescription): Promise<TableReading> {
    const notes: Note[] = [];

    const attempt = <Part>(what: string, reading: Promise<Part>, instead: Part): Promise<Part> =>
      reading.catch((error: unknown) => {
        if (!isTableRefusal(error)) throw error;
        if (notes.length === 0) notes.push(unreadWarning(name, what, error));

        return instead;
      });

    const { columns, details } = described;
    const whole = await attempt('its full types', this.#withFullTypes(name, columns), undefined);
    const content = toTableContent({ columns: whole ?? columns, details }, this.#reads);
    content.storagePath &&= this.#names.path(content.storagePath);

    const records: InventoryRecord[] = [
      { kind: 'tables', name, content, isIncomplete: whole === undefined },
    ];

    if (isViewType(content.type)) {
      records.push(await attempt('its text', this.#view(name, details), earlierView(name)));
    } else if (this.#isProfiled(name)) {
      const profiles = this.#profiles(name, described);

      records.push(...(await attempt('its statistics', profiles, [earlierProfile(name, '')])));
    }

    return { records, notes };
  }

  async #withFullTypes(name: TableName, columns: Column[]): Promise<Column[]> {
    const whole: Column[] = [];

    for (const column of columns) {
      const details = isCutShort(column) ? await this.#describeColumn(name, column) : undefined;

      whole.push({ ...column, type: details?.get('data_type') ?? column.type });
    }

    return whole;
  }

  async #view(name: TableName, details: Details): Promise<InventoryRecord> {
    const definition =
      details.get('View Text') ?? (await this.#statements.createStatement(name.schema, name.table));

    // Unqualified names in a Hive view resolve as they did in the session that created it.
    const [catalog, defaultSchema] =
      splitName(details.get('View Catalog and Namespace') ?? '') ?? [];
    const isHive = catalog === undefined || meansHive(catalog);
    const defaultCatalog = isHive ? undefined : withInstance(catalog, this.#reads.filters.instance);

    return { kind: 'views', name, content: { definition, defaultCatalog, defaultSchema } };
  }

  async #profiles(name: TableName, described: HiveTableDescription): Promise<InventoryRecord[]> {
    const profile = toProfile(described);
    if (profile === undefined) return [];

    // Analysing a column also counts the rows, so a table with no row count has no column
    // statistics.
    if (profile.row_count !== undefined && this.#reads.profiling?.includeColumns) {
      for (const column of described.columns.filter(({ type }) => !NESTED_TYPE.test(type ?? ''))) {
        const details = await this.#describeColumn(name, column);
        const found = toColumnProfile(column.name, details, profile.row_count);

        if (found) profile.columns.push(found);
      }
    }

    return [{ kind: 'profiles', name, part: '', content: profile }];
  }

  async #describeColumn({ schema, table }: TableName, { name }: Column): Promise<Details> {
    return toDetails(await this.#statements.describeColumn(schema, table, name));
  }
}

function unreadWarning(name: TableName, what: string, { message }: LakemapError): Note {
  return warning(
    'hive_table_unread',
    `${fullName(name)} is kept, but ${what} could not be read. ${message} Repair it or its grants, or deny it in table_pattern.`,
  );
}
