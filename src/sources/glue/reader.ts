import pMap from 'p-map';
import { createFilter, type Filter } from '../../model/filters.js';
import type { InventoryKind, InventoryRecord } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { countedWarning } from '../../model/notes.js';
import { inventoryProbe, type Probe } from '../../model/probe.js';
import type { Cursor, Page, ReadRequest } from '../../model/reads.js';
import type { SourceReader } from '../../model/source.js';
import type { GlueConfig } from './config/reads.js';
import { type JobLookups, JobReader } from './jobs/job-reader.js';
import {
  followPages,
  type GlueListings,
  mapEach,
  type PartitionPage,
  pagesOf,
} from './listings.js';
import { perTable, type TableRecordsPart } from './per-table.js';
import { partitionProfiles, tableProfile } from './profiles.js';
import {
  catalogRecord,
  type DatabasePlace,
  databaseRecords,
  tableName,
  tablePlaceholders,
  tableRecords,
} from './records.js';
import { databaseReply, jobReply, partitionReply, type TableReply, tableReply } from './replies.js';

/** The calls that need AWS itself, and that an export therefore lacks. */
export interface LiveCalls {
  jobLookups: JobLookups;
  jobsRunIn(catalog: string): Promise<string>;
  partitions(table: TableName, token: string | undefined): Promise<PartitionPage>;
}

type Request = ReadRequest<InventoryKind>;
type Pages = AsyncIterable<Page<InventoryRecord>>;

const JOBS_AT_ONCE = 4;

const PARTITIONS_GONE = countedWarning(
  'partitions_unread',
  1,
  'table',
  'listed but not found by glue:GetPartitions, and so with no profiles of partitions.',
);

/** Turns Glue's lists into records, with the same code whether they come from AWS or from files. */
export class GlueReader implements SourceReader {
  readonly #source: GlueConfig;
  readonly #listings: GlueListings;
  readonly #live: LiveCalls | undefined;
  readonly #filter: Filter;

  constructor(source: GlueConfig, listings: GlueListings, live?: LiveCalls) {
    this.#source = source;
    this.#listings = listings;
    this.#live = live;
    this.#filter = createFilter(source.reads.filters);
  }

  async probe(): Promise<Probe> {
    return inventoryProbe(await this.#listings.survey());
  }

  readInventory(request: Request, after: Cursor | undefined): Pages {
    switch (request.kind) {
      case 'catalogs':
        return this.#readDatabases(request, after);
      case 'tables':
        return this.#readTables(request, after);
      case 'jobs':
        return this.#readJobs(request, after);
      case 'profiles':
        return this.perWantedTable(request, after, (name, table, token) =>
          this.#profilesOf(name, table, token),
        );
      default:
        throw new Error(`Glue has no list of ${request.kind}.`);
    }
  }

  /** No call is spent on a table that the config leaves out. */
  perWantedTable(
    request: Request,
    after: Cursor | undefined,
    read: (
      name: TableName,
      table: TableReply,
      token: string | undefined,
    ) => AsyncIterable<TableRecordsPart>,
  ): Pages {
    const place = this.placeOf(request);
    const filter = this.#filter;
    const keepsLinks = this.#source.reads.links !== undefined;

    return perTable(
      (token) => this.#listings.tables(request.probe, place, token),
      after,
      async function* (table, token) {
        const name = tableName(table, place);

        if (!filter(name) && (keepsLinks || !table.TargetTable)) yield* read(name, table, token);
      },
    );
  }

  placeOf({ slice: { catalog = '', database = { name: '' } } }: Request): DatabasePlace {
    return { source: this.#source.id, catalog, database };
  }

  #readDatabases({ probe }: Request, after: Cursor | undefined): Pages {
    return pagesOf(
      (token) => this.#listings.databases(probe, token),
      after,
      ({ replies, catalog }) => [
        { items: [catalogRecord(catalog)], notes: [] },
        ...mapEach(replies, databaseReply, (reply) =>
          databaseRecords(reply, catalog, this.#source.reads),
        ),
      ],
    );
  }

  #readTables(request: Request, after: Cursor | undefined): Pages {
    const place = this.placeOf(request);

    return pagesOf(
      (token) => this.#listings.tables(request.probe, place, token),
      after,
      ({ replies }) =>
        mapEach(
          replies,
          tableReply,
          (reply) => tableRecords(reply, place, this.#source.reads),
          (entry) => tablePlaceholders(entry, place, this.#source.reads),
        ),
    );
  }

  #readJobs({ probe, slice: { catalog = '' } }: Request, after: Cursor | undefined): Pages {
    let runsIn: string | undefined;

    return pagesOf(
      (token) => this.#listings.jobs(probe, catalog, token),
      after,
      async ({ replies }) => {
        if (replies.length > 0) runsIn ??= await this.#live?.jobsRunIn(catalog);

        const place = { catalog, runsIn: runsIn ?? catalog };
        const jobs = mapEach(replies, jobReply, (reply) => reply);

        return pMap(
          jobs,
          (job) =>
            'items' in job
              ? job
              : new JobReader(this.#source.reads, this.#live?.jobLookups, place).read(job),
          { concurrency: JOBS_AT_ONCE },
        );
      },
    );
  }

  async *#profilesOf(
    name: TableName,
    table: TableReply,
    resumeAt: string | undefined,
  ): AsyncGenerator<TableRecordsPart> {
    const { profiling } = this.#source.reads;
    const live = this.#live;
    const own = tableProfile(name, table, profiling);

    if (live === undefined || table.PartitionKeys.length === 0)
      return yield { items: own, notes: [] };

    for await (const { replies, token, next, isGone } of followPages(
      (each) => live.partitions(name, each),
      resumeAt,
    )) {
      const partitions = replies.flatMap((reply) => partitionReply.safeParse(reply).data ?? []);
      const items = partitionProfiles(name, table, partitions, profiling);

      yield {
        items: token === undefined ? [...own, ...items] : items,
        notes: isGone ? [PARTITIONS_GONE] : [],
        next: next || undefined,
      };
    }
  }
}
