import { LakemapError } from '../../model/errors.js';
import type { Lack } from '../../model/probe.js';
import { locate, quoteName } from './admin-sql.js';
import type { RelationName } from './relations.js';
import type { Row, SystemTableProbe, SystemTables } from './system-tables.js';

export const NO_WAREHOUSE: Lack = {
  state: 'absent',
  problem: 'It takes a SQL warehouse, and the source has none.',
  cure: 'Set warehouse_id.',
};

/** The system tables of a workspace that has no warehouse to read them through. */
export class NoWarehouse implements SystemTables {
  readonly isLive = true;
  readonly #status: Lack;
  readonly #identify: () => Promise<string | null>;

  constructor(status: Lack, identify: () => Promise<string | null>) {
    this.#status = status;
    this.#identify = identify;
  }

  nameOf(relation: RelationName): string {
    return quoteName(locate(relation, undefined));
  }

  async survey(wanted: RelationName[]): Promise<SystemTableProbe> {
    return {
      relations: Object.fromEntries(wanted.map((relation) => [relation, this.#status])),
      now: Date.now(),
      principal: await this.#identify(),
      notes: [],
    };
  }

  query(): AsyncIterable<Row[]> {
    throw new LakemapError('missing', `${this.#status.problem} ${this.#status.cure}`);
  }

  async close(): Promise<void> {}
}
