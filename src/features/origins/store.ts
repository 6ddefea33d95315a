import { mapValues } from 'es-toolkit/map';
import type { NamedPass } from '../../engine/checkpoint-loop.js';
import type { InventoryContent, InventoryRecord } from '../../model/inventory.js';
import { keyOf } from '../../model/names.js';
import type { LaterWrite, TableOrigin } from '../../model/origins.js';
import { whereIn } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { closeVersions } from '../../store/versions.js';
import { putRecords } from '../inventory/store/put-records.js';
import {
  listRecords,
  readOwnRecords,
  readRecords,
  recordsOf,
  type StoredRecord,
} from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';

/** The kinds that are kept for as long as their table exists. */
type Kind = 'origins' | 'later_writes';

export type OriginRecord = InventoryRecord<Kind>;

type Replaces<Content> = (content: Content, rival: Content) => boolean;

/** Stores each record, unless its table has a better one. */
export async function putOrigins(view: View, source: string, all: OriginRecord[]): Promise<void> {
  const origins = all.filter((record) => record.kind === 'origins');
  const writes = all.filter((record) => record.kind === 'later_writes');

  await putRecords(view, source, [
    ...(await betterThanStored(view, source, 'origins', origins, isBetterOrigin)),
    ...(await betterThanStored(view, source, 'later_writes', writes, isLaterWrite)),
  ]);
}

export function readOrigins(view: View, keys: string[]): Promise<Map<string, TableOrigin>> {
  return readBest(view, 'origins', keys, isBetterOrigin);
}

export function readLaterWrites(view: View, keys: string[]): Promise<Map<string, LaterWrite>> {
  return readBest(view, 'later_writes', keys, isLaterWrite);
}

/** Forgets the record of each table that has been dropped, or dropped and made again. */
export function outlivedPass(view: View, kind: Kind): NamedPass<StoredRecord<Kind>> {
  return {
    name: `outlived ${kind}`,
    isHousekeeping: true,
    read: (after) => listRecords(view, { kind }, after),

    async save(transaction, records) {
      const tables = await readTables(
        transaction,
        records.map(({ key }) => key),
      );

      for (const { key, source, content } of records) {
        if (tables.get(key)?.createdAt === content.createdAt) continue;

        const own = recordsOf(transaction, kind).select('id').where('source', '=', source);
        const ids = (await whereIn(own, 'key', [key])).map(({ id }) => id);

        await closeVersions(transaction, 'inventory', ids);
      }
    },
  };
}

async function betterThanStored<Of extends Kind>(
  view: View,
  source: string,
  kind: Of,
  records: InventoryRecord<Of>[],
  replaces: Replaces<InventoryContent[Of]>,
): Promise<InventoryRecord<Of>[]> {
  const keys = records.map(({ name }) => keyOf(name));
  const best = await readOwnRecords(view, source, kind, keys);

  return records.filter(({ name, content }) => {
    const rival = best.get(keyOf(name));
    if (rival && !replaces(content, rival)) return false;

    best.set(keyOf(name), content);

    return true;
  });
}

async function readBest<Of extends Kind>(
  view: View,
  kind: Of,
  keys: string[],
  replaces: Replaces<InventoryContent[Of]>,
): Promise<Map<string, InventoryContent[Of]>> {
  return mapValues(await readRecords(view, kind, keys), (reports) =>
    reports
      .map(({ content }) => content)
      .reduce((best, next) => (replaces(next, best) ? next : best)),
  );
}

/** The write nearest to the table's creation wins. A statement that has since been hidden does not. */
function isBetterOrigin(origin: TableOrigin, rival: TableOrigin): boolean {
  const { at, createdAt, isFiltered } = origin;

  if (createdAt !== rival.createdAt) return true;
  if (at === rival.at) return isFiltered !== null || rival.isFiltered === null;

  return createdAt === null
    ? at > rival.at
    : Math.abs(at - createdAt) < Math.abs(rival.at - createdAt);
}

function isLaterWrite(write: LaterWrite, rival: LaterWrite): boolean {
  return write.createdAt !== rival.createdAt || write.at > rival.at;
}
