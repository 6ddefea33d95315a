import { chunk } from 'es-toolkit/array';
import { DAY_MS, startOfDay } from '../../model/time.js';
import type { DaySummary } from '../../model/usage.js';
import { digest } from '../../text/digest.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import { lastAltered } from '../lineage/sql-reading.js';
import { defaultCatalog, type UsageReading } from './attribute-statements.js';

interface TableState {
  isOwn: boolean;
  columnsDigest: string;
  alteredAt: number;
}

const TABLES_PER_PAGE = 1000;

/** Hashes what the map knows of the tables that a day's statements name. */
export class TableDigests {
  readonly #reading: UsageReading;
  /** Null for a table that is not in the map. Most days name the same tables. */
  readonly #states = new Map<string, TableState | null>();

  constructor(reading: UsageReading) {
    this.#reading = reading;
  }

  async of({ day, dependencies }: Pick<DaySummary, 'day' | 'dependencies'>): Promise<string> {
    const { named, resolved } = dependencies;
    await this.#load(named.filter((key) => !this.#states.has(key)));

    // An alteration matters only for which of the day's statements ran before it.
    const start = startOfDay(day);
    const withinDay = (time: number): number => Math.min(Math.max(time, start), start + DAY_MS);

    const owned = named.map((key) => this.#states.get(key)?.isOwn);
    const columns = resolved
      .map((key) => this.#states.get(key))
      .map((state) => state && [state.columnsDigest, withinDay(state.alteredAt)]);

    return digest(JSON.stringify([defaultCatalog(this.#reading), owned, columns]));
  }

  async #load(keys: string[]): Promise<void> {
    const { step, source } = this.#reading;

    for (const page of chunk(keys, TABLES_PER_PAGE)) {
      const tables = await readTables(step.view, page);

      for (const key of page) {
        const table = tables.get(key);

        this.#states.set(key, table ? stateOf(table, source.id) : null);
      }

      await step.yieldIfDue();
    }
  }
}

function stateOf(table: ReportedTable, source: string): TableState {
  return {
    isOwn: table.sources.includes(source),
    columnsDigest: digest(JSON.stringify([table.name, table.columns?.map(({ name }) => name)])),
    alteredAt: lastAltered(table),
  };
}
