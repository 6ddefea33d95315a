import { getOrCreate } from '../../../model/collections.js';
import type { ParsedSchemaName } from '../naming/schema-name.js';
import { areNeighbours } from '../table-facts.js';
import type { IndexedTable, TableClass } from './table-classes.js';

export interface TableLink {
  a: IndexedTable;
  b: IndexedTable;
  score: number;
  nameSimilarity: number;
}

/** At this power, a rival whose name similarity is 0.1 higher roughly halves the score. */
const STEEPNESS = 6;

/**
 * Lowers the score of tables that are siblings rather than copies. `ad_report` resembles
 * `ad_group_report`, but is not its copy if that table's schema has a closer match, such as its own
 * `ad_report`. When both are in one schema, the closer match is `ad_report` itself.
 */
export class SiblingDiscount {
  readonly #bestNames = new Map<IndexedTable, Map<ParsedSchemaName, number>>();
  readonly #schemasByClass = new Map<TableClass, Set<ParsedSchemaName>>();

  /** Every link must be added before `discount` is called. */
  add({ a, b, nameSimilarity }: TableLink): void {
    this.#record(a, b.parsed.schema, nameSimilarity);
    this.#record(b, a.parsed.schema, nameSimilarity);
  }

  /** The factor for a pair's score. There is no discount if one table feeds the other. */
  discount({ a, b, nameSimilarity }: TableLink): number {
    if (nameSimilarity === 1 || areNeighbours(a.table, b.table)) return 1;

    const best = Math.max(this.#bestName(a, b.parsed.schema), this.#bestName(b, a.parsed.schema));

    return (1 - Math.max(0, best - nameSimilarity)) ** STEEPNESS;
  }

  #record(table: IndexedTable, schema: ParsedSchemaName, nameSimilarity: number): void {
    const best = getOrCreate(this.#bestNames, table, () => new Map<ParsedSchemaName, number>());

    if (nameSimilarity > (best.get(schema) ?? 0)) best.set(schema, nameSimilarity);
  }

  #bestName(table: IndexedTable, schema: ParsedSchemaName): number {
    const schemas = getOrCreate(
      this.#schemasByClass,
      table.tableClass,
      ({ members }) => new Set(members.map(({ parsed }) => parsed.schema)),
    );

    return schemas.has(schema) ? 1 : (this.#bestNames.get(table)?.get(schema) ?? 0);
  }
}
