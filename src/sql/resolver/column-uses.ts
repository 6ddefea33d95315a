import type { ColumnName, StatementLineage, WrittenName } from '../lineage.js';
import type { Field, ValueOrigin } from './fields.js';

/** The columns that one statement depends on. */
export class ColumnUses {
  readonly #certain = new Set<ColumnName>();
  readonly #possible = new Set<ColumnName>();
  readonly #wholeTables = new Set<WrittenName>();

  add(origin: ValueOrigin): ValueOrigin {
    for (const column of origin.columns) this.#certain.add(column);
    for (const column of origin.candidates ?? []) this.#possible.add(column);

    return origin;
  }

  /** Notes that every one of these fields matters, and so does every column of a star among them. */
  addAll(fields: Field[]): Field[] {
    for (const { tables = [] } of fields) for (const table of tables) this.addTable(table);

    return fields;
  }

  addTable(table: WrittenName): void {
    this.#wholeTables.add(table);
  }

  list(): Pick<StatementLineage, 'used' | 'mayUse' | 'usesAllOf'> {
    const used = byName(this.#certain);

    return {
      used: [...used.values()],
      mayUse: [...byName(this.#possible)].flatMap(([key, column]) => (used.has(key) ? [] : column)),
      usesAllOf: [...this.#wholeTables],
    };
  }
}

/** A column that comes through a temporary view is another object than the same one read directly. */
function byName(columns: Set<ColumnName>): Map<string, ColumnName> {
  return new Map([...columns].map((each) => [`${each.table}\0${each.column}`, each]));
}
