import { remembered } from '../../../model/collections.js';
import type { ColumnId } from '../column-pool.js';
import type { SchemaMeaning } from '../naming/place.js';
import type { Standing } from '../naming/standing.js';
import type { TableFacts } from '../table-facts.js';
import type { ColumnMeanings } from './column-meanings.js';
import type { TermId, Word } from './lexicon.js';

/** What all the tables with the same columns have in common. */
export interface Shape {
  terms: TermId[];
  weight: number;
  /** One for each name that it goes by. */
  kinds: TableKind[];
}

/** Tables with the same columns and, marks apart, the same name. They are compared as one. */
export interface TableKind {
  id: number;
  shape: Shape;
  /** Equal names are one array. */
  name: readonly Word[];
  members: TableSignals[];
}

export interface TableSignals {
  id: number;
  table: TableFacts;
  standing: Standing;
  kind: TableKind;
  name: readonly Word[];
  /** What its schema is about. */
  setting: readonly Word[];
}

/** Sorts tables into shapes and kinds. */
export class Sorter {
  readonly tables: TableSignals[] = [];
  readonly kinds: TableKind[] = [];

  readonly #meanings: ColumnMeanings;
  readonly #shapes = new Map<string, Shape>();
  readonly #names = new Map<TermId, Word[]>();
  readonly #settings = new Map<SchemaMeaning, Word[]>();
  /** Only for shapes that go by more than one name. */
  readonly #kindsByName = new Map<Shape, Map<readonly Word[], TableKind>>();
  #scratch = Buffer.alloc(0);

  constructor(meanings: ColumnMeanings) {
    this.#meanings = meanings;
  }

  add(table: TableFacts, standing: Standing): void {
    const { lexicon } = this.#meanings;

    const shape = this.#shapeOf(table.columns);
    if (shape.terms.length === 0) return;

    const term = lexicon.termOf(standing.subject);
    const name = remembered(this.#names, term, () => lexicon.wordsIn(term));
    const setting = remembered(this.#settings, standing.place, ({ subject }) =>
      lexicon.wordsOf(subject),
    );

    const kind = this.#kindOf(shape, name);
    const features = { id: this.tables.length, table, standing, kind, name, setting };

    this.tables.push(features);

    // Most kinds stay at one member, and a first `push` would make room for sixteen.
    if (kind.members.length === 0) kind.members = [features];
    else kind.members.push(features);
  }

  /** A shape's key is the bytes of its terms and type families, in order. */
  #shapeOf(columns: ColumnId[]): Shape {
    const { termOf, familyOf, families } = this.#meanings;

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

    return remembered(this.#shapes, this.#scratch.toString('latin1', 0, 8 * terms.length), () => ({
      terms: terms.slice(),
      weight: 0,
      kinds: [],
    }));
  }

  #kindOf(shape: Shape, name: readonly Word[]): TableKind {
    const create = (): TableKind => {
      const kind = { id: this.kinds.length, shape, name, members: [] };

      this.kinds.push(kind);
      if (shape.kinds.length === 0) shape.kinds = [kind];
      else shape.kinds.push(kind);

      return kind;
    };

    const first = shape.kinds[0] ?? create();
    if (first.name === name) return first;

    return remembered(
      remembered(this.#kindsByName, shape, () => new Map()),
      name,
      create,
    );
  }
}
