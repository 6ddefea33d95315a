import { isEqual } from 'es-toolkit/predicate';
import { getOrCreate } from '../../../model/collections.js';
import type { ColumnId } from '../column-pool.js';
import type { ParsedName } from '../naming/name-parser.js';
import type { ParsedSchemaName } from '../naming/schema-name.js';
import type { TableFacts } from '../table-facts.js';
import type { ColumnTerms } from './column-terms.js';
import type { TermId, Word } from './lexicon.js';

/** A set of column terms and type families, shared by all the tables that have exactly those. */
export interface ColumnSet {
  terms: TermId[];
  weight: number;
  /** One class for each table name that has these columns. */
  classes: TableClass[];
}

/**
 * An equivalence class: tables with the same columns and the same name, ignoring qualifiers such as
 * `_bak`. Their columns are compared once for the whole class.
 */
export interface TableClass {
  id: number;
  columnSet: ColumnSet;
  /** Interned, so equal names can be compared with `===`. */
  name: readonly Word[];
  members: IndexedTable[];
}

/** A table, with what the weighted scorer has worked out about it. */
export interface IndexedTable {
  id: number;
  table: TableFacts;
  parsed: ParsedName;
  tableClass: TableClass;
  columnSet: ColumnSet;
  name: readonly Word[];
  /** The subject words of its schema's name. */
  schemaWords: readonly Word[];
}

/** Sorts tables into column sets and classes. */
export class TableClassifier {
  readonly tables: IndexedTable[] = [];
  readonly classes: TableClass[] = [];

  readonly #columnTerms: ColumnTerms;
  readonly #columnSets = new Map<string, ColumnSet>();
  readonly #names = new Map<TermId, Word[]>();
  readonly #wordsBySchema = new Map<ParsedSchemaName, Word[]>();
  /** Holds only the column sets that have more than one class. */
  readonly #classesByName = new Map<ColumnSet, Map<readonly Word[], TableClass>>();
  #scratch = Buffer.alloc(0);

  constructor(columnTerms: ColumnTerms) {
    this.#columnTerms = columnTerms;
  }

  add(table: TableFacts, parsed: ParsedName): void {
    const { lexicon } = this.#columnTerms;

    const columnSet = this.#columnSetOf(table.columns);
    if (columnSet.terms.length === 0) return;

    const term = lexicon.termOf(parsed.subject);
    const name = getOrCreate(this.#names, term, () => lexicon.wordsIn(term));
    const schemaWords = getOrCreate(this.#wordsBySchema, parsed.schema, ({ subject }) =>
      lexicon.wordsOf(subject),
    );

    const tableClass = this.#classOf(columnSet, name);
    const id = this.tables.length;
    const indexed = { id, table, parsed, tableClass, columnSet, name, schemaWords };

    this.tables.push(indexed);

    // Copies mostly have the very same columns, and one list does for them all.
    const known = tableClass.members[0]?.table.columns;
    if (known && isEqual(known, table.columns)) table.columns = known;

    // Most classes have one member, and V8 would reserve room for sixteen on the first `push`.
    if (tableClass.members.length === 0) tableClass.members = [indexed];
    else tableClass.members.push(indexed);
  }

  /** Interns the column set. Its key is the bytes of its sorted terms and type families. */
  #columnSetOf(columns: ColumnId[]): ColumnSet {
    const { termOf, familyOf, families } = this.#columnTerms;

    if (this.#scratch.length < 8 * columns.length)
      this.#scratch = Buffer.alloc(16 * columns.length);
    const codes = new Float64Array(this.#scratch.buffer);
    const terms: TermId[] = [];

    for (const column of columns) {
      const term = termOf(column);

      if (term !== undefined)
        codes[terms.push(term) - 1] = term * families.length + familyOf(column);
    }

    codes.subarray(0, terms.length).sort();

    const key = this.#scratch.toString('latin1', 0, 8 * terms.length);
    const create = (): ColumnSet => ({ terms: terms.slice(), weight: 0, classes: [] });

    return getOrCreate(this.#columnSets, key, create);
  }

  #classOf(columnSet: ColumnSet, name: readonly Word[]): TableClass {
    const create = (): TableClass => {
      const tableClass = { id: this.classes.length, columnSet, name, members: [] };

      this.classes.push(tableClass);
      if (columnSet.classes.length === 0) columnSet.classes = [tableClass];
      else columnSet.classes.push(tableClass);

      return tableClass;
    };

    const first = columnSet.classes[0] ?? create();
    if (first.name === name) return first;

    return getOrCreate(
      getOrCreate(this.#classesByName, columnSet, () => new Map()),
      name,
      create,
    );
  }
}
