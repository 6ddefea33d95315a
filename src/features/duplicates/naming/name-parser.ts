import { getOrCreate } from '../../../model/collections.js';
import type { TrustMark } from '../../../model/duplicates.js';
import type { TableFacts } from '../table-facts.js';
import { type ParsedSchemaName, PRODUCTION, parseSchemaName } from './schema-name.js';
import { type ParsedTableName, splitTableName } from './table-name.js';

/** A table's parsed name, with that of its catalog and schema. */
export interface ParsedName extends ParsedTableName {
  schema: ParsedSchemaName;
}

/** Parses names, with a cache, since many tables share a name or a schema. */
export class NameParser {
  readonly #names = new Map<string, ParsedTableName>();
  readonly #schemas = new Map<string, Map<string, ParsedSchemaName>>();

  of({ name }: Pick<TableFacts, 'name'>): ParsedName {
    const inCatalog = getOrCreate(this.#schemas, name.catalog, () => new Map());
    const schema = getOrCreate(inCatalog, name.schema, () => parseSchemaName(name));
    const parsed = getOrCreate(this.#names, name.table, splitTableName);
    const { subject, serial, mark, penalties } = parsed;

    return { subject, serial, mark, penalties, schema };
  }

  /** The subject words of every table and schema parsed so far. */
  *subjects(): Generator<string[]> {
    for (const { subject } of this.#names.values()) yield subject;

    for (const inCatalog of this.#schemas.values()) {
      for (const { subject } of inCatalog.values()) yield subject;
    }
  }

  /** What counts for and against keeping a table. A mark is repeated for each word that implies it. */
  trustMarks(table: TableFacts): TrustMark[] {
    const { penalties, schema } = this.of(table);

    const marks: (TrustMark | false)[] = [
      table.status ?? false,
      table.isDocumented && 'documented',
      table.owner !== null && 'owned',
      ...penalties,
      schema.mark ?? false,
      schema.environment !== PRODUCTION && 'non-production',
    ];

    return marks.filter((each) => each !== false);
  }
}
