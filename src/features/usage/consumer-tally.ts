import { appendTo } from '../../model/collections.js';
import { type Role, type Use, useAt } from '../../model/consumers.js';
import type { Filter } from '../../model/filters.js';
import { edgeObservation, type Observation, type ReportedEnd } from '../../model/lineage.js';
import { keyOf, parseTableName } from '../../model/names.js';
import type { StatementRuns } from '../../model/usage.js';
import { PATH_PREFIX } from '../../sql/lineage.js';
import type { NamedTable } from './named-tables.js';

/** Gathers who used each table on one day, and who wrote one table from another. */
export class ConsumerTally {
  readonly #filter: Filter;
  readonly #byTable = new Map<string, Use[]>();
  readonly #byEdge = new Map<string, Use[]>();

  constructor(filter: Filter) {
    this.#filter = filter;
  }

  add(runs: StatementRuns, named: NamedTable[]): void {
    const note = (list: Map<string, Use[]>, key: string, role: Role, columns?: string[]): void => {
      for (const { consumer, user, lastRun } of runs.users)
        appendTo(list, key, useAt(lastRun, consumer, role, { user, columns }));
    };

    for (const { key, role, columns, feeds } of named) {
      note(this.#byTable, key, role, columns);
      if (feeds) note(this.#byEdge, JSON.stringify([key, feeds]), role, columns);
    }

    // Lineage also lists the tables behind views, and those of statements whose text is hidden.
    const known = new Set(named.map(({ key }) => key));
    const written = runs.writes.map(keyOf);

    for (const key of new Set([...written, ...runs.reads.map(keyOf)])) {
      if (!known.has(key)) note(this.#byTable, key, written.includes(key) ? 'write' : 'indirect');
    }
  }

  activities(): Observation[] {
    return [...this.#byTable].flatMap(([key, uses]) => {
      const target = this.#toEnd(key);

      return target ? { kind: 'activity', target, uses } : [];
    });
  }

  /** These have no time of their own, so they only add to edges that are known otherwise. */
  writersOfEdges(): Observation[] {
    return [...this.#byEdge].flatMap(([ends, writers]) => {
      const [source, target] = (JSON.parse(ends) as string[]).map((key) => this.#toEnd(key));

      return source && target ? { ...edgeObservation(source, target, null), writers } : [];
    });
  }

  #toEnd(key: string): ReportedEnd | undefined {
    if (key.startsWith(PATH_PREFIX)) return { path: key.slice(PATH_PREFIX.length) };

    const table = parseTableName(key);

    return table && !this.#filter(table)?.denied ? { table, type: null } : undefined;
  }
}
