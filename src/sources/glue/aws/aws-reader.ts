import { isKind, LakemapError } from '../../../model/errors.js';
import type { SourceReader } from '../../reader.js';
import type { OpenContext } from '../../source.js';
import { accountOf } from '../catalog-names.js';
import { columnsOf } from '../columns.js';
import type { AwsAccess } from '../config/aws-access.js';
import type { GlueConfig } from '../config/reads.js';
import { createGlueReader } from '../reader.js';
import { storagePathOf } from '../records.js';
import { AwsDetails } from './aws-details.js';
import { AwsListings } from './aws-listings.js';
import { checkActions } from './checks.js';
import { AwsClients } from './clients.js';
import { denialOfLink } from './errors.js';
import { policiesFor } from './policies.js';
import { AwsSession } from './session.js';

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

  return {
    ...createGlueReader(source, listings, details),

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
