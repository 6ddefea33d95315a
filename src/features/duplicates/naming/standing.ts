import { remembered } from '../../../model/collections.js';
import type { TrustMark } from '../../../model/duplicates.js';
import type { TableFacts } from '../table-facts.js';
import { PRODUCTION, readPlace, type SchemaMeaning } from './place.js';
import { type NameReading, readTableName } from './table-name.js';

/** What a table's three names say of it. */
export interface Standing extends NameReading {
  place: SchemaMeaning;
}

/** Reads each name once, however many tables have it. */
export class Standings {
  readonly #names = new Map<string, NameReading>();
  readonly #places = new Map<string, Map<string, SchemaMeaning>>();

  of({ name }: Pick<TableFacts, 'name'>): Standing {
    const schemas = remembered(this.#places, name.catalog, () => new Map<string, SchemaMeaning>());
    const place = remembered(schemas, name.schema, () => readPlace(name));
    const { subject, serial, mark, faults } = remembered(this.#names, name.table, readTableName);

    return { subject, serial, mark, faults, place };
  }

  /** The words of every table and schema that it has read. */
  *subjects(): Generator<string[]> {
    for (const { subject } of this.#names.values()) yield subject;

    for (const schemas of this.#places.values()) {
      for (const { subject } of schemas.values()) yield subject;
    }
  }

  /** A mark comes once for each name or word that gives it. */
  trustMarks(table: TableFacts): TrustMark[] {
    const { faults, place } = this.of(table);

    const marks: (TrustMark | false)[] = [
      table.status ?? false,
      table.isDocumented && 'documented',
      table.owner !== null && 'owned',
      ...faults,
      place.mark ?? false,
      place.environment !== PRODUCTION && 'non-production',
    ];

    return marks.filter((each) => each !== false);
  }
}
