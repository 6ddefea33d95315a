import { isKind, LakemapError } from '../../../model/errors.js';
import type { SourceReader } from '../../../model/source.js';
import type { OpenContext } from '../../source.js';
import { catalogNamedBy } from '../catalog-names.js';
import { columnsOf } from '../columns.js';
import type { AwsAccess } from '../config/aws-access.js';
import type { GlueConfig } from '../config/reads.js';
import { GlueReader } from '../reader.js';
import { storagePathOf } from '../records.js';
import { AwsDetails } from './aws-details.js';
import { AwsListings, accountOf } from './aws-listings.js';
import { checkActions } from './checks.js';
import { AwsClients } from './clients.js';
import { denialOfLink } from './errors.js';
import { policiesFor } from './policies.js';
import { AwsSession } from './session.js';
import { TagReader } from './tag-reader.js';

/** Reads Glue from AWS: the lists that an export also has, and the tags and details that need more calls. */
export function openAws(
  source: GlueConfig,
  access: AwsAccess,
  { secrets, watcher, shared }: OpenContext,
): SourceReader {
  const { id, reads } = source;

  const session = shared(`aws session of ${id}`, () => new AwsSession(access, secrets));
  const aws = new AwsClients(session, secrets, watcher);
  const listings = new AwsListings(aws, reads);
  const details = new AwsDetails(aws, reads);

  const lists = new GlueReader(source, listings, {
    jobLookups: details,
    partitions: (table, token) => details.partitions(table, token),

    // GetJobs takes no CatalogId: it lists the caller's jobs, whichever catalog is being read.
    jobsRunIn: async (catalog) =>
      reads.catalogId === undefined
        ? catalog
        : catalogNamedBy(catalog, { CatalogId: await listings.callerAccount() }),
  });

  return {
    probe: () => lists.probe(),

    async *readInventory(request, after) {
      const { kind, earlier } = request;
      if (kind !== 'table_tags' && kind !== 'storage_tags')
        return yield* lists.readInventory(request, after);

      const tags = new TagReader(details, reads, lists.placeOf(request), earlier);

      if (kind === 'table_tags' && after === undefined)
        yield { items: await tags.ofDatabase(), cursor: [''] };

      yield* lists.perWantedTable(request, after, async function* (name, table) {
        yield await (kind === 'table_tags'
          ? tags.ofTable(name, table)
          : tags.ofStorage(name, table));
      });
    },

    linkTargets: {
      async read(name) {
        const table = await details.table(name).catch((error) => {
          throw isKind(error, 'denied') ? new LakemapError('denied', denialOfLink(error)) : error;
        });
        if (table === undefined) return null;

        return { columns: columnsOf(table, reads).columns, storagePath: storagePathOf(table) };
      },
    },

    doctor: {
      examine: (probe) => checkActions({ probe, settings: reads, listings, details }),
      policies: (probe) => policiesFor(reads, access, accountOf(probe?.home ?? '')),
    },
  };
}
