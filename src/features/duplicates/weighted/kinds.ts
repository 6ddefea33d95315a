import { remembered } from '../../../model/collections.js';
import type { ColumnId } from '../column-pool.js';
import type { Place } from '../naming/place.js';
import type { Standing } from '../naming/standing.js';
import type { Profile } from '../profile.js';
import type { ColumnMeanings } from './column-meanings.js';
import type { Term, Word } from './lexicon.js';

/** What all the tables with the same columns have in common. */
export interface Shape {
  terms: Term[];
  weight: number;
  /** One for each name that it goes by. */
  kinds: Kind[];
}

/** Tables with the same columns and, marks apart, the same name. They are compared as one. */
export interface Kind {
  id: number;
  shape: Shape;
  /** Equal names are one array. */
  name: readonly Word[];
  members: Features[];
}

export interface Features {
  id: number;
  table: Profile;
  standing: Standing;
  kind: Kind;
  name: readonly Word[];
  /** What its schema is about. */
  setting: readonly Word[];
}

/** Sorts tables into shapes and kinds. */
export class Sorter {
  readonly tables: Features[] = [];
  readonly kinds: Kind[] = [];

  readonly #meanings: ColumnMeanings;
  readonly #shapes = new Map<string, Shape>();
  readonly #names = new Map<Term, Word[]>();
  readonly #settings = new Map<Place, Word[]>();
  /** Only for shapes that go by more than one name. */
  readonly #kindsByName = new Map<Shape, Map<readonly Word[], Kind>>();
  #scratch = Buffer.alloc(0);

  constructor(meanings: ColumnMeanings) {
    this.#meanings = meanings;
  }

  add(table: Profile, standing: Standing): void {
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
    const terms: Term[] = [];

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

  #kindOf(shape: Shape, name: readonly Word[]): Kind {
    const create = (): Kind => {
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
