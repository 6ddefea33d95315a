import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sql } from 'sql-template-tag';
import { isKind, LakemapError, messageOf } from '../../../model/errors.js';
import { countedWarning, type Note, warning } from '../../../model/notes.js';
import { MEMBERSHIP_COLUMNS } from '../../../model/principals.js';
import type { ReadWatcher } from '../../../model/source.js';
import { render } from '../../databricks/queries/fragments.js';
import { COPIED_RELATIONS, type RelationName, relation } from '../../databricks/relations.js';
import type {
  RelationStatus,
  RelationStatuses,
  Row,
  SystemTableProbe,
  SystemTables,
} from '../../databricks/system-tables.js';
import type { ExportConfig } from '../../source-config.js';
import { DuckDb } from './duckdb.js';
import { eventDaysQuery, summariseDays } from './event-days.js';
import { listExport, type Offer } from './folder.js';
import { Staging } from './staging.js';
import { toTableKey, type Unmatched, unmatchedQuery } from './unmatched-tables.js';

/** A folder of saved query results, read through DuckDB. */
export class ExportTables implements SystemTables {
  readonly isLive = false;
  readonly #source: ExportConfig;
  readonly #watcher: ReadWatcher;
  readonly #staging: Staging;
  readonly #scratch: string;
  readonly #mounted = new Set<RelationName>();
  #duckDb: DuckDb | undefined;

  constructor(source: ExportConfig, stagingFolder: string, watcher: ReadWatcher) {
    this.#source = source;
    this.#watcher = watcher;
    this.#staging = new Staging(stagingFolder, source.path);
    this.#scratch = join(stagingFolder, `spill-${randomUUID()}`);
  }

  /** DuckDB reserves `system`, and would silently answer from its own `information_schema`. */
  nameOf(name: RelationName): string {
    return `export_${name}`;
  }

  async survey(wanted: RelationName[]): Promise<SystemTableProbe> {
    const { offers, strays } = await listExport(this.#source.path);

    const relations: RelationStatuses = {};
    const notes = strays.map((remark) => warning('file_ignored', remark));
    const eventDays: Row[][] = [];

    for (const name of wanted) {
      const status = await this.#stage(name, offers.get(name) ?? []);
      relations[name] = status;
      if (status.state !== 'readable') continue;

      await this.#mount(name, status.version ?? '');
      notes.push(await this.#countNamelessRows(name, status.version ?? ''));
      eventDays.push(await this.#eventDays(name));
    }

    if (relations.tables && this.#mounted.has('tables') && this.#mounted.has('columns')) {
      notes.push(await this.#countUnlistedTables());
      relations.tables = { ...relations.tables, ...(await this.#findUnmatchedTables()) };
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

    for (const name of COPIED_RELATIONS) {
      const status = relations[name];
      if (status?.state === 'readable' && text.includes(this.nameOf(name)))
        await this.#mount(name, status.version ?? '');
    }

    this.#watcher.requested();

    try {
      yield* (await this.#open()).stream(text, parameters);
    } catch (error) {
      if (!/Out of Memory/i.test(messageOf(error))) throw error;

      const limit = this.#source.memoryLimit;
      throw new LakemapError(
        'too-large',
        `The query needs more than ${limit}. Raise the source's memory_limit.`,
      );
    }
  }

  async close(): Promise<void> {
    this.#duckDb?.close();
    await rm(this.#scratch, { recursive: true, force: true });
  }

  async #open(): Promise<DuckDb> {
    const options = { memoryLimit: this.#source.memoryLimit, spillFolder: this.#scratch };
    this.#duckDb ??= await DuckDb.open(options, this.#watcher);

    return this.#duckDb;
  }

  async #stage(name: RelationName, [offer, rival]: Offer[]): Promise<RelationStatus> {
    const unreadable = (problem: string, cure: string): RelationStatus => ({
      state: 'unreadable',
      problem,
      cure,
      isBroken: true,
    });

    if (offer === undefined) {
      return {
        state: 'absent',
        problem: `${this.#source.path} has no file for ${name}.`,
        cure:
          name === 'group_membership'
            ? `Add ${name}.csv, with ${MEMBERSHIP_COLUMNS}.`
            : `Add ${name}.csv; \`lakemap sql export\` prints its query.`,
      };
    }
    if (rival)
      return unreadable(`Both ${offer.label} and ${rival.label} could be ${name}.`, 'Remove one.');
    if (offer.files.length === 0) {
      return unreadable(
        `${offer.label} holds nothing in a known format.`,
        'Save it as CSV, TSV, JSON or Parquet.',
      );
    }

    try {
      const version = await this.#staging.stage(name, offer, await this.#open(), this.#watcher);

      return { state: 'readable', lacks: [], version };
    } catch (error) {
      if (!isKind(error, 'invalid')) throw error;

      return unreadable(error.message, 'Mend the file, or export it again.');
    }
  }

  /** Makes a staged relation selectable. A worker other than the one that probed stages it first. */
  async #mount(name: RelationName, version: string): Promise<void> {
    if (this.#mounted.has(name)) return;
    if (!this.#staging.has(name, version)) await this.#stageAgain(name, version);

    const { identifying } = relation(name);
    const isNamed = [...identifying.map((column) => `${column} IS NOT NULL`), 'true'].join(' AND ');

    // Other repeated rows vanish when they are packed. A table listed twice would be read twice.
    const newestOnly = `QUALIFY row_number() OVER (
      PARTITION BY ${identifying.join(', ')} ORDER BY last_altered DESC NULLS LAST, hash(staged)) = 1`;

    await this.#all(`
      CREATE TEMP VIEW ${this.nameOf(name)} AS
      SELECT * FROM ${this.#staging.scan(name, version)} staged
      WHERE ${isNamed} ${name === 'tables' ? newestOnly : ''}`);

    this.#mounted.add(name);
  }

  async #stageAgain(name: RelationName, version: string): Promise<void> {
    const [offer] = (await listExport(this.#source.path)).offers.get(name) ?? [];

    if (offer === undefined || this.#staging.versionOf(offer) !== version) {
      throw new LakemapError(
        'invalid',
        `The export's ${name} changed during the run, or this worker sees other files at ${this.#source.path}. Harvest again.`,
      );
    }

    await this.#staging.stage(name, offer, await this.#open(), this.#watcher);
  }

  async #countNamelessRows(name: RelationName, version: string): Promise<Note> {
    const { identifying } = relation(name);
    const isNameless = [...identifying.map((column) => `${column} IS NULL`), 'false'].join(' OR ');

    const count = await this.#number(
      `SELECT count(*) FROM ${this.#staging.scan(name, version)} WHERE ${isNameless}`,
    );

    return countedWarning(
      'row_skipped',
      count ?? 0,
      'row',
      `of ${name} skipped: each needs ${identifying.join(', ')}.`,
    );
  }

  /** The usual sign of a download that stopped at the SQL editor's row limit. */
  async #countUnlistedTables(): Promise<Note> {
    const names = relation('tables').identifying.join(', ');

    const count = await this.#number(`
      SELECT count(*) FROM (
        SELECT ${names} FROM ${this.nameOf('columns')} EXCEPT SELECT ${names} FROM ${this.nameOf('tables')})`);

    return countedWarning(
      'tables_unlisted',
      count ?? 0,
      'table',
      'skipped: named in columns but not in tables. Check that the tables file is whole.',
    );
  }

  async #findUnmatchedTables(): Promise<Unmatched> {
    const rows = await this.#all(unmatchedQuery(this.nameOf('tables'), this.nameOf('columns')));

    return { unmatched: rows.map((row) => toTableKey(row, this.#source.reads.filters.instance)) };
  }

  async #eventDays(name: RelationName): Promise<Row[]> {
    const query = eventDaysQuery(name, this.nameOf(name));

    return query ? this.#all(query) : [];
  }

  async #number(text: string): Promise<number | null> {
    const [value] = Object.values((await this.#all(text))[0] ?? {});

    return value === null || value === undefined ? null : Number(value);
  }

  async #all(text: string): Promise<Row[]> {
    return (await this.#open()).all(text);
  }
}
