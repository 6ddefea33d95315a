import { sum } from 'es-toolkit/math';
import { getOrCreate } from '../../model/collections.js';
import type { Filter } from '../../model/filters.js';
import {
  type EdgeObservation,
  edgeObservation,
  nameOfEnd,
  type Observation,
} from '../../model/lineage.js';
import type { FirstWrite } from '../../model/origins.js';
import type { Day } from '../../model/time.js';
import type {
  Attribution,
  Counts,
  DaySummary,
  QueryDay,
  StatementRuns,
  TableDay,
  UsageSettings,
  WriteOperation,
} from '../../model/usage.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { type Effects, hasLineage } from './attribution.js';
import { ConsumerTally } from './consumer-tally.js';
import { outcomeCountNote } from './figures.js';
import { gapNote } from './gaps.js';

export interface Attributed {
  runs: StatementRuns;
  /** Null where the text is hidden. */
  fingerprint: string | null;
  /** Narrowed to the tables of the map. */
  effects: Effects;
  /** The keys of the tables that it touched, in the map or not. */
  touched: string[];
}

export interface DayUsage {
  tables: Map<string, TableDay>;
  queries: (Omit<QueryDay, 'statementId'> & { sql: string })[];
  /** The edges that were parsed, and who used each table. */
  observations: Observation[];
  /** The statements that made a table and left no lineage. */
  creations: FirstWrite[];
  summary: Omit<DaySummary, 'tablesDigest'>;
}

/** This is a Map because a user or a column can be called `constructor`. */
type Tally = Map<string, number>;

interface TableTally {
  reads: number;
  users: Tally;
  queries: Tally;
  columns: Tally;
  operations: Map<string, WriteOperation>;
}

interface QueryTally
  extends Omit<QueryDay, 'day' | 'query' | 'statementId' | 'isListed' | 'popularity'> {
  sql: string;
  runs: number;
  users: Tally;
}

const UNKNOWN_OPERATION = 'OTHER';

/** Adds up one day's statements by table and by query. */
export class DayTally {
  readonly #day: Day;
  readonly #settings: UsageSettings;
  readonly #tables = new Map<string, TableTally>();
  readonly #queries = new Map<string, QueryTally>();
  readonly #edges: EdgeObservation[] = [];
  readonly #creations: FirstWrite[] = [];
  readonly #consumers: ConsumerTally;
  readonly #named = new Set<string>();
  readonly #resolved = new Set<string>();
  readonly #outcomes = new Map<keyof Attribution, number>();
  readonly #gaps = new Map<NonNullable<Effects['gap']>, number>();

  constructor(day: Day, settings: UsageSettings, filter: Filter) {
    this.#day = day;
    this.#consumers = new ConsumerTally(filter);
    this.#settings = settings;
  }

  add(statement: Attributed): void {
    const { reads, writes, gap } = statement.effects;
    const count = sum(statement.runs.users.map(({ runs }) => runs));
    const isAttributed = reads.length > 0 || writes.length > 0;

    addCount(
      this.#outcomes,
      isAttributed ? 'attributed' : gap ? 'unattributed' : 'elsewhere',
      count,
    );
    if (gap) addCount(this.#gaps, gap, count);
    if (gap && isAttributed) addCount(this.#outcomes, 'partly', count);

    this.#addDependencies(statement);
    this.#addReads(statement, count);
    this.#consumers.add(statement.runs, statement.effects.named);
    if (statement.effects.creates && !hasLineage(statement.runs)) this.#addCreation(statement);
    if (isAttributed) this.#addQuery(statement, count);
    if (this.#settings.includeOperations) this.#addWrites(statement, count);
    if (this.#settings.drawsEdges !== 'nothing') this.#addEdges(statement);
  }

  finish(): DayUsage {
    const { includeQueries, includePopularity, drawsEdges } = this.#settings;

    const tables = new Map([...this.#tables].map(([key, tally]) => [key, this.#toTableDay(tally)]));
    const ranked = new Set(
      [...tables.values()].flatMap(({ topQueries }) => topQueries.map(({ query }) => query)),
    );

    const queries = [...this.#queries]
      .filter(([query]) => includeQueries || ranked.has(query))
      .map(([query, { runs, users, ...rest }]) => ({
        ...rest,
        day: this.#day,
        query,
        isListed: includeQueries,
        popularity: includePopularity ? { runs, users: toCounts(users) } : null,
      }));

    const figures = [...this.#outcomes].map(([outcome, count]) => outcomeCountNote(outcome, count));

    return {
      tables,
      queries,
      observations: [
        ...this.#edges,
        ...(drawsEdges === 'nothing' ? [] : this.#consumers.writersOfEdges()),
        ...this.#consumers.activities(),
      ],
      creations: this.#creations,
      summary: {
        day: this.#day,
        notes: [...figures, ...[...this.#gaps].map(gapNote)],
        dependencies: {
          named: [...this.#named].sort(),
          resolved: [...this.#resolved].sort(),
          written: sortedUnique(this.#edges.map(({ target }) => nameOfEnd(target))),
        },
      },
    };
  }

  #addDependencies({ touched, effects: { lookedUp, flows, named } }: Attributed): void {
    for (const key of [...touched, ...lookedUp, ...named.map((table) => table.key)])
      this.#named.add(key);

    if (flows.length > 0 || this.#settings.includeColumns) {
      for (const key of lookedUp) this.#resolved.add(key);
    }
  }

  #addReads({ runs, fingerprint, effects }: Attributed, count: number): void {
    for (const key of effects.reads) {
      const table = this.#table(key);

      table.reads += count;
      addUsers(table.users, runs);
      if (fingerprint !== null) addCount(table.queries, fingerprint, count);
    }

    if (!this.#settings.includeColumns) return;

    for (const { table, column } of effects.columns) {
      if (effects.reads.includes(table)) addCount(this.#table(table).columns, column, count);
    }
  }

  #addQuery({ runs, fingerprint, effects }: Attributed, count: number): void {
    if (fingerprint === null || runs.sql === null) return;

    const query = this.#queries.get(fingerprint) ?? {
      sql: runs.sql,
      operation: effects.operation ?? UNKNOWN_OPERATION,
      tables: [],
      writes: [],
      hasManyTargets: false,
      lastRun: 0,
      lastUser: null,
      runs: 0,
      users: new Map(),
    };

    query.runs += count;
    query.tables = sortedUnique([...query.tables, ...effects.reads, ...effects.writes]);
    query.writes = sortedUnique([...query.writes, ...effects.writes]);
    query.hasManyTargets ||= effects.writes.length > 1;
    addUsers(query.users, runs);

    const { lastRun = 0, user = null } = runs.users.at(-1) ?? {};
    if (lastRun > query.lastRun) Object.assign(query, { sql: runs.sql, lastRun, lastUser: user });

    this.#queries.set(fingerprint, query);
  }

  #addWrites({ runs, fingerprint, effects }: Attributed, count: number): void {
    const operation = effects.operation ?? UNKNOWN_OPERATION;
    const identity = `${operation} ${fingerprint}`;
    const { lastRun = 0, user = null } = runs.users.at(-1) ?? {};

    for (const key of effects.writes) {
      const { operations } = this.#table(key);
      const known = operations.get(identity);
      const newest = known && known.lastRun > lastRun ? known : { lastRun, lastUser: user };

      operations.set(identity, {
        operation,
        query: fingerprint,
        ...newest,
        runs: (known?.runs ?? 0) + count,
      });
    }
  }

  #addEdges({ runs, effects }: Attributed): void {
    const lastSeen = runs.users.at(-1)?.lastRun ?? 0;
    const hasColumns = this.#settings.drawsEdges === 'column_edges';

    for (const { target, inputs } of effects.flows) {
      for (const { end, columns } of inputs) {
        this.#edges.push({
          ...edgeObservation(end, target, lastSeen, hasColumns ? columns : []),
          statement: runs.sql === null ? null : { sql: runs.sql, lastSeen },
        });
      }
    }
  }

  #addCreation({ runs: { sql, users }, effects }: Attributed): void {
    for (const { target, inputs } of effects.flows) {
      if (!('table' in target)) continue;

      const write = {
        table: target.table,
        from: inputs.map(({ end }) => end),
        sql,
        mappings: null,
      };

      for (const { lastRun, consumer, user } of users)
        this.#creations.push({ ...write, at: lastRun, lastWrite: lastRun, by: consumer, user });
    }
  }

  #table(key: string): TableTally {
    return getOrCreate(this.#tables, key, () => ({
      reads: 0,
      users: new Map(),
      queries: new Map(),
      columns: new Map(),
      operations: new Map(),
    }));
  }

  #toTableDay({ reads, users, queries, columns, operations }: TableTally): TableDay {
    return {
      day: this.#day,
      reads,
      users: toCounts(users),
      topQueries: mostFirst(queries)
        .slice(0, this.#settings.topQueries)
        .map(([query, runs]) => ({ query, runs })),
      columns: toCounts(columns),
      operations: [...operations.values()].sort((a, b) => a.lastRun - b.lastRun),
    };
  }
}

export function addCount<Key>(tally: Map<Key, number>, key: Key, by: number): void {
  tally.set(key, (tally.get(key) ?? 0) + by);
}

export function mostFirst(tally: Tally): [string, number][] {
  return [...tally].sort(([a, first], [b, second]) => second - first || compareText(a, b));
}

function toCounts(tally: Tally): Counts {
  return Object.fromEntries(mostFirst(tally));
}

function addUsers(tally: Tally, { users }: StatementRuns): void {
  for (const { user, runs } of users) if (user !== null) addCount(tally, user, runs);
}
