import pMap from 'p-map';
import type { Step } from '../../engine/step.js';
import { groupBy } from '../../model/collections.js';
import { isKind } from '../../model/errors.js';
import type { TableContent } from '../../model/inventory.js';
import type { Link } from '../../model/links.js';
import { keyOf } from '../../model/names.js';
import type { Note } from '../../model/notes.js';
import type { SourceReader } from '../../sources/reader.js';
import type { StoredRecord } from '../inventory/store/records.js';
import { type CataloguedColumns, unavailable } from './catalogued-columns.js';

type LinkRecord = StoredRecord<'links'>;

type Answer = Pick<TableContent, 'columns'> & Partial<Pick<TableContent, 'storagePath'>>;

/** By the link's key. `unanswered` keeps its earlier columns, and null removes them. */
type Answers = Map<string, Answer | null | 'unanswered'>;

const GLUE_CALLS_AT_ONCE = 4;
const POSTGRES_PLATFORMS = ['postgres', 'redshift'];

/** Asks the systems that links point into for columns. An unreachable one is not asked again. */
export class RemoteColumns {
  readonly #step: Step;
  readonly #catalogued: CataloguedColumns;
  readonly #unreachable = new Set<string>();
  #notes: Note[] = [];

  constructor(step: Step, catalogued: CataloguedColumns) {
    this.#step = step;
    this.#catalogued = catalogued;
  }

  async ask(links: LinkRecord[]): Promise<{ answers: Answers; notes: Note[] }> {
    const answers: Answers = new Map();
    const placeOf = ({ content }: LinkRecord): string =>
      JSON.stringify([content.reporter, content.remote]);

    this.#notes = [];

    for (const alike of groupBy(links, placeOf).values()) {
      const link = alike[0]?.content;

      if (link?.remote) await this.#askDatabase(link, link.remote, alike, answers);
      else if (link) await this.#askGlueThenDataHub(link.reporter, alike, answers);
    }

    return { answers, notes: this.#notes };
  }

  /** The owner's own catalog is fresher than DataHub's copy, and also says where a table is stored. */
  async #askGlueThenDataHub(
    reporter: string,
    links: LinkRecord[],
    answers: Answers,
  ): Promise<void> {
    const notesBefore = [...this.#notes];
    await this.#askGlue(reporter, links, answers);

    const isUnanswered = ({ key }: LinkRecord): boolean => answers.get(key) === 'unanswered';
    const lacking = links.filter((link) => isUnanswered(link) || answers.get(link.key) === null);
    const catalogued = await this.#catalogued.ask(lacking.map(({ content }) => content));

    for (const { key, content } of lacking) {
      const columns = catalogued.answers.get(content);

      if (columns) answers.set(key, columns === 'unanswered' ? columns : { columns });
    }

    // If DataHub had every answer that Glue refused, the warnings about Glue are dropped.
    if (!links.some(isUnanswered)) this.#notes = notesBefore;

    this.#notes.push(...catalogued.notes);
  }

  async #askGlue(reporter: string, links: LinkRecord[], answers: Answers): Promise<void> {
    const source = this.#step.findSource(reporter);

    for (const { key } of links) answers.set(key, 'unanswered');
    if (source === undefined) return;

    const askAbout = async (reader: SourceReader, { key, content }: LinkRecord): Promise<void> => {
      if (!('table' in content.target)) return;

      const { table } = content.target;
      const subject = `the tables of ${table.catalog} that resource links point at`;

      await this.#attempt(table.catalog, subject, async () => {
        answers.set(key, (await reader.linkTargets?.read(table)) ?? null);
      });
    };

    await this.#step.reading(source, (reader) =>
      pMap(links, (link) => askAbout(reader, link), { concurrency: GLUE_CALLS_AT_ONCE }),
    );
  }

  async #askDatabase(
    { reporter, target }: Link,
    { connection, database }: NonNullable<Link['remote']>,
    links: LinkRecord[],
    answers: Answers,
  ): Promise<void> {
    if (!('dataset' in target) || !POSTGRES_PLATFORMS.includes(target.dataset.platform)) return;

    // If only another config names the source, its URL is unknown here and its columns are kept.
    const source = this.#step.findSource(reporter);
    const url = source?.remoteUrls?.get(connection.toLowerCase());
    if (source !== undefined && url === undefined) return;

    for (const { key } of links) answers.set(key, 'unanswered');
    if (url === undefined) return;

    const { readPostgresColumns } = await import('../../sources/postgres/columns.js');
    const tables = links.map(({ name }) => name);

    await this.#attempt(`${connection} ${database}`, `the connection ${connection}`, async () => {
      const found = await readPostgresColumns({ url, database, tables }, this.#step.watcher);

      for (const table of tables) answers.set(keyOf(table), { columns: found.get(table) ?? null });
    });
  }

  async #attempt(place: string, subject: string, ask: () => Promise<void>): Promise<void> {
    if (this.#unreachable.has(place)) return;

    try {
      await ask();
    } catch (error) {
      if (!isKind(error, 'denied', 'invalid', 'missing', 'transient')) throw error;
      if (this.#unreachable.has(place)) return;

      // A denial may concern only one table, and is quick, so the other tables are still tried.
      if (error.kind !== 'denied') this.#unreachable.add(place);

      this.#notes.push(
        unavailable(subject, this.#step.context.config.secrets.redact(error.message)),
      );
    }
  }
}
