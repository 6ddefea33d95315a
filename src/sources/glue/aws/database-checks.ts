import pMap from 'p-map';
import { isKind, LakemapError } from '../../../model/errors.js';
import { createFilter } from '../../../model/filters.js';
import { counted, formatCount } from '../../../text/phrases.js';
import { catalogNear } from '../catalog-names.js';
import { batches } from '../listings.js';
import type { DatabasePlace } from '../records.js';
import { databaseReply } from '../replies.js';
import type { Examination } from './checks.js';

const CALLS_AT_ONCE = 4;

/** The databases that a harvest would read. */
export async function wantedDatabases({
  probe,
  settings,
  listings,
}: Examination): Promise<DatabasePlace[]> {
  const filter = createFilter(settings.filters);
  const places: DatabasePlace[] = [];

  for await (const batch of batches((token) => listings.databases(probe, token), undefined)) {
    for (const entry of batch.replies) {
      const reply = databaseReply.safeParse(entry).data;
      if (reply === undefined || (reply.TargetDatabase && !settings.links)) continue;

      const catalog = catalogNear(batch.catalog, reply);

      if (!filter({ catalog, schema: reply.Name }))
        places.push({ source: '', catalog, database: { name: reply.Name } });
    }
  }

  return places;
}

/** Grants differ from one database to the next, and any one that is refused makes a run partial. */
export async function tryEveryDatabase(
  { probe, listings }: Examination,
  places: DatabasePlace[],
): Promise<void> {
  const refusals: string[] = [];

  await pMap(
    places,
    async (place) => {
      try {
        await listings.tables(probe, place, undefined);
      } catch (error) {
        if (!isKind(error, 'denied', 'missing')) throw error;

        refusals.push(error.message);
      }
    },
    { concurrency: CALLS_AT_ONCE },
  );

  if (refusals.length === 0) return;

  const share = `${formatCount(refusals.length)} of ${counted(places.length, 'database')}`;

  throw new LakemapError('denied', `${share} cannot be read. ${refusals.sort()[0]}`);
}
