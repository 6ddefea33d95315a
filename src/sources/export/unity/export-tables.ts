import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Sql } from 'sql-template-tag';
import { DuckDb } from '../../../duckdb/duckdb.js';
import { isKind, LakemapError, messageOf } from '../../../model/errors.js';
import { countedWarning, type Note, warning } from '../../../model/notes.js';
import { MEMBERSHIP_COLUMNS } from '../../../model/principals.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { digest } from '../../../text/digest.js';
import { render } from '../../databricks/queries/fragments.js';
import { ALL_RELATIONS, type RelationName, relation } from '../../databricks/relations.js';
import type {
  RelationStatus,
  RelationStatuses,
  Row,
  SystemTableProbe,
  SystemTables,
} from '../../databricks/system-tables.js';
import type { ExportConfig } from '../config.js';
import { eventDaysQuery, summariseDays } from './event-days.js';
import { type ExportEntry, listExport, versionOf } from './folder.js';
import { scanStaged, stageRelation } from './staging.js';
import { summariseUnmatched, unmatchedQuery } from './unmatched-tables.js';

/** A folder of saved query results, read through DuckDB. */
export class ExportTables implements SystemTables {
  readonly isLive = false;
  readonly #source: ExportConfig;
  readonly #watcher: ReadWatcher;
  readonly #stagingFolder: string;
  readonly #duckDb: DuckDb;
  readonly #views = new Set<RelationName>();

  constructor(source: ExportConfig, stagingFolder: string, watcher: ReadWatcher) {
    this.#source = source;
    this.#watcher = watcher;
    this.#stagingFolder = stagingFolder;
    this.#duckDb = new DuckDb(source.memoryLimit, stagingFolder, watcher);
  }

  /** DuckDB reserves `system`, and would silently answer from its own `information_schema`. */
  nameOf(name: RelationName): string {
    return `export_${name}`;
  }

  async survey(wanted: RelationName[]): Promise<SystemTableProbe> {
    const { entries, ignored } = await listExport(this.#source.path);

    const relations: RelationStatuses = {};
    const notes = ignored.map((remark) => warning('file_ignored', remark));
    const eventDays: Row[][] = [];

    for (const name of wanted) {
      const status = await this.#check(name, entries.get(name) ?? []);
      relations[name] = status;
      if (status.state !== 'readable') continue;

      const daysQuery = eventDaysQuery(name, this.nameOf(name));

      notes.push(...(await this.#countNamelessRows(name, status.version)));
      if (daysQuery) eventDays.push(await this.#all(daysQuery, relations));
    }

    if (relations.tables?.state === 'readable' && relations.columns?.state === 'readable') {
      const query = unmatchedQuery(this.nameOf('tables'), this.nameOf('columns'));
      const rows = await this.#all(query, relations);
      const { note, ...unmatched } = summariseUnmatched(rows, this.#source.reads.filters.instance);

      notes.push(note);
      relations.tables = { ...relations.tables, ...unmatched };
    }

    // An export is as old as its newest event, however long ago that was.
    const { newest, signatures } = summariseDays(eventDays.flat());

    return {
      relations,
      now: newest ?? Date.now(),
      signatures,
      principal: null,
      notes: notes.filter((note) => note.count > 0),
    };
  }

  async *query(query: Sql, relations: RelationStatuses): AsyncGenerator<Row[]> {
    const { text, parameters } = render(query, '$');

    await this.#createViews(text, relations);
    this.#watcher.requested();

    try {
      yield* this.#duckDb.stream(text, parameters);
    } catch (error) {
      if (!/Out of Memory/i.test(messageOf(error))) throw error;

      throw new LakemapError(
        'too-large',
        `The query needs more than ${this.#source.memoryLimit}. Raise the source's memory_limit.`,
      );
    }
  }

  close(): Promise<void> {
    return this.#duckDb.close();
  }

  async #all(text: string, relations: RelationStatuses): Promise<Row[]> {
    await this.#createViews(text, relations);

    return this.#duckDb.all(text);
  }

  /** A relation is readable if it has one file or folder, and that can be staged. */
  async #check(name: RelationName, [entry, another]: ExportEntry[]): Promise<RelationStatus> {
    const unreadable = (problem: string, cure: string): RelationStatus => ({
      state: 'unreadable',
      problem,
      cure,
      isBroken: true,
    });

    if (entry === undefined) {
      return {
        state: 'absent',
        problem: `${this.#source.path} has no file for ${name}.`,
        cure:
          name === 'group_membership'
            ? `Add ${name}.csv, with ${MEMBERSHIP_COLUMNS}.`
            : `Add ${name}.csv; \`lakemap sql export\` prints its query.`,
      };
    }
    if (another)
      return unreadable(
        `Both ${entry.label} and ${another.label} could be ${name}.`,
        'Remove one.',
      );
    if (entry.faults[0])
      return unreadable(entry.faults[0], 'Copy the folder again, with all its files.');
    if (entry.files.length === 0) {
      return unreadable(
        `${entry.label} holds nothing in a known format.`,
        'Save it as CSV, TSV, JSON or Parquet.',
      );
    }

    try {
      await this.#stage(name, entry);

      return { state: 'readable', lacks: [], version: versionOf([entry]) };
    } catch (error) {
      if (!isKind(error, 'invalid')) throw error;

      return unreadable(error.message, 'Mend the file, or export it again.');
    }
  }

  async #stage(name: RelationName, entry: ExportEntry): Promise<void> {
    const { encoding } = this.#source;
    const staging = { name, encoding, duckDb: this.#duckDb, watcher: this.#watcher };

    await stageRelation(staging, entry.files, this.#stagedAt(name, versionOf([entry])));
  }

  #stagedAt(name: RelationName, version: string | undefined): string {
    const { path, encoding } = this.#source;
    const hash = digest(JSON.stringify([path, encoding, version]));

    // The name is hexadecimal because some file systems ignore case.
    return join(this.#stagingFolder, `${name}-${Buffer.from(hash, 'base64url').toString('hex')}`);
  }

  /** Defines the relations that a query names. A worker that did not probe stages them first. */
  async #createViews(text: string, relations: RelationStatuses): Promise<void> {
    for (const name of ALL_RELATIONS) {
      const status = relations[name];
      const isNeeded = text.includes(this.nameOf(name)) && !this.#views.has(name);
      if (!isNeeded || status?.state !== 'readable') continue;

      const folder = this.#stagedAt(name, status.version);
      if (!existsSync(folder)) await this.#stageAgain(name, status.version);

      await this.#duckDb.all(
        `CREATE TEMP VIEW ${this.nameOf(name)} AS ${usableRows(name, folder)}`,
      );
      this.#views.add(name);
    }
  }

  async #stageAgain(name: RelationName, version: string | undefined): Promise<void> {
    const [entry] = (await listExport(this.#source.path)).entries.get(name) ?? [];
    if (entry && versionOf([entry]) === version) return this.#stage(name, entry);

    throw new LakemapError(
      'invalid',
      `The export's ${name} changed during the run, or this worker sees other files at ${this.#source.path}. Harvest again.`,
    );
  }

  async #countNamelessRows(name: RelationName, version: string | undefined): Promise<Note[]> {
    const { identifying } = relation(name);
    if (identifying.length === 0) return [];

    const rows = await this.#duckDb.all(
      `SELECT count(*) AS count FROM ${scanStaged(this.#stagedAt(name, version))} WHERE NOT (${isNamed(name)})`,
    );
    const reason = `of ${name} skipped: each needs ${identifying.join(', ')}.`;

    return rows.map(({ count }) => countedWarning('row_skipped', Number(count), 'row', reason));
  }
}

function isNamed(name: RelationName): string {
  const conditions = relation(name).identifying.map((column) => `${column} IS NOT NULL`);

  return conditions.join(' AND ') || 'true';
}

/** Repeated rows of other relations vanish when they are packed, but a table would be read twice. */
function usableRows(name: RelationName, folder: string): string {
  const rows = `SELECT * FROM ${scanStaged(folder)} staged WHERE ${isNamed(name)}`;
  if (name !== 'tables') return rows;

  return `${rows} QUALIFY row_number() OVER (
    PARTITION BY ${relation(name).identifying.join(', ')}
    ORDER BY last_altered DESC NULLS LAST, hash(staged)) = 1`;
}
