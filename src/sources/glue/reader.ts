import { createFilter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { Probe } from '../../model/probe.js';
import type { Cursor, Page } from '../../model/reads.js';
import type { SourceReader } from '../reader.js';
import type { AwsDetails } from './aws/aws-details.js';
import { lakeFormationReader, storageTagReader } from './aws/tag-reader.js';
import type { GlueConfig, GlueSettings } from './config/reads.js';
import { JobReader } from './jobs/job-reader.js';
import { type GlueListings, mapEach, pagesOf } from './listings.js';
import { perTable, type TableReader } from './per-table.js';
import { profileReader } from './profiles.js';
import {
  catalogRecord,
  type DatabasePlace,
  databaseRecords,
  tableName,
  tablePlaceholders,
  tableRecords,
} from './records.js';
import { databaseReply, jobReply, tableReply } from './replies.js';

interface GlueRead {
  settings: GlueSettings;
  listings: GlueListings;
  probe: Probe;
  place: DatabasePlace;
  after: Cursor | undefined;
}

type Pages = AsyncIterable<Page<InventoryRecord>>;

/** Turns Glue's lists into records, whether they come from AWS or from files, which have no `details`. */
export function createGlueReader(
  { id, reads: settings }: GlueConfig,
  listings: GlueListings,
  details?: AwsDetails,
): SourceReader {
  return {
    probe: () => listings.probe(),

    async *readInventory({ kind, slice, probe, earlier }, after) {
      const { catalog = '', database = { name: '' } } = slice;
      const place = { source: id, catalog, database };
      const read = { settings, listings, probe, place, after };

      if (kind === 'catalogs') return yield* readDatabases(read);
      if (kind === 'tables') return yield* readTables(read);
      if (kind === 'jobs') return yield* readJobs(read, details);
      if (kind === 'profiles')
        return yield* perWantedTable(read, profileReader(settings.profiling, details));

      if (kind === 'table_tags' && details) {
        const tags = lakeFormationReader(details, settings, place, earlier);
        if (after === undefined) yield { items: await tags.ofDatabase(), cursor: [''] };

        return yield* perWantedTable(read, tags.ofTable);
      }

      if (kind === 'storage_tags' && details)
        return yield* perWantedTable(read, storageTagReader(details, settings.tags));

      throw new Error(`Glue has no list of ${kind}.`);
    },
  };
}

function readDatabases({ settings, listings, probe, after }: GlueRead): Pages {
  return pagesOf(
    (token) => listings.databases(probe, token),
    after,
    async ({ replies, catalog }) => [
      { items: [catalogRecord(catalog)] },
      ...(await mapEach(replies, databaseReply, (reply) =>
        databaseRecords(reply, catalog, settings),
      )),
    ],
  );
}

function readTables({ settings, listings, probe, place, after }: GlueRead): Pages {
  return pagesOf(
    (token) => listings.tables(probe, place, token),
    after,
    ({ replies }) =>
      mapEach(
        replies,
        tableReply,
        (reply) => tableRecords(reply, place, settings),
        (entry) => tablePlaceholders(entry, place, settings),
      ),
  );
}

function readJobs(
  { settings, listings, probe, place: { catalog }, after }: GlueRead,
  details: AwsDetails | undefined,
): Pages {
  let runsIn: string | undefined;

  return pagesOf(
    (token) => listings.jobs(probe, catalog, token),
    after,
    async ({ replies }) => {
      if (replies.length > 0) runsIn ??= await details?.catalogOfJobs(catalog);

      const context = { settings, details, catalog, runsIn: runsIn ?? catalog };

      return mapEach(replies, jobReply, (job) => new JobReader(context).read(job));
    },
  );
}

/** No call is spent on a table that the config leaves out. */
function perWantedTable(
  { settings, listings, probe, place, after }: GlueRead,
  read: TableReader,
): Pages {
  const filter = createFilter(settings.filters);

  return perTable(
    (token) => listings.tables(probe, place, token),
    after,
    async function* (table, token) {
      const name = tableName(table, place);
      const isIgnoredLink = table.TargetTable && settings.links === undefined;

      if (!filter(name) && !isIgnoredLink) yield* read(name, table, token);
    },
  );
}
