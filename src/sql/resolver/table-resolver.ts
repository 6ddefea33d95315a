import { getOrCreate } from '../../model/collections.js';
import type { WrittenName } from '../lineage.js';
import { parseWrittenName, type TableReference } from '../names.js';
import type { TableRelation } from '../tree.js';
import { type Field, openField, type ValueOrigin, without } from './fields.js';
import type { NameScope } from './scope.js';

interface KnownTables {
  /** Declared variables. A table with no schema is assumed to have no column of these names. */
  variables: string[];
  nameOf(table: TableReference): WrittenName;
  columnsOf(table: WrittenName): string[] | undefined;
  isAltered(table: WrittenName): boolean;
}

/** Resolves the table names in one statement to their columns, and records what it reads. */
export class TableResolver {
  readonly reads = new Set<WrittenName>();
  readonly ctesRead: Field[][] = [];
  readonly #known: KnownTables;
  readonly #origins = new Map<string, ValueOrigin>();

  constructor(known: KnownTables) {
    this.#known = known;
  }

  resolve(
    { table, declared }: TableRelation,
    ctes: NameScope['ctes'],
  ): [fields: Field[], qualifier: string[]] {
    const parts = 'parts' in table ? table.parts : [];
    const cte = ctes.get(parts.join('.'));

    if (cte) {
      this.ctesRead.push(cte);

      return [cte, parts];
    }

    const name = this.#known.nameOf(table);
    const qualified = parseWrittenName(name);

    this.reads.add(name);

    return [this.#fieldsOf(name, declared), 'parts' in qualified ? qualified.parts : []];
  }

  #fieldsOf(table: WrittenName, declared: string[] | undefined): Field[] {
    // Each column has a single object, so that a set of columns holds it only once.
    const originOf = (column: string): ValueOrigin =>
      getOrCreate(this.#origins, `${table}\0${column}`, () => ({
        columns: new Set([{ table, column }]),
        hasGap: false,
      }));

    const columns = declared ?? this.#known.columnsOf(table);
    if (!columns) return without([openField(originOf, [table])], this.#known.variables);

    const mayHaveMoved = this.#known.isAltered(table);

    return columns.map((name) => ({ name, origin: originOf(name), tables: [table], mayHaveMoved }));
  }
}
