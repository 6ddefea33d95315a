import { mapValues } from 'es-toolkit/map';
import type { NamedPass } from '../../engine/checkpoint-loop.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { keyOf } from '../../model/names.js';
import type { TableOrigin } from '../../model/origins.js';
import { whereIn } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { closeVersions } from '../../store/versions.js';
import {
  listRecords,
  putRecords,
  readOwnRecords,
  readRecords,
  recordsOf,
  type StoredRecord,
} from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';

/** Stores each origin, unless its table has a better one. */
export async function putOrigins(
  view: View,
  source: string,
  origins: InventoryRecord<'origins'>[],
): Promise<void> {
  const keys = origins.map(({ name }) => keyOf(name));
  const best = await readOwnRecords(view, source, 'origins', keys);

  const better = origins.filter(({ name, content }) => {
    const rival = best.get(keyOf(name));
    if (rival && !replaces(content, rival)) return false;

    best.set(keyOf(name), content);

    return true;
  });

  await putRecords(view, source, better);
}

export async function readOrigins(view: View, keys: string[]): Promise<Map<string, TableOrigin>> {
  const records = await readRecords(view, 'origins', keys);

  return mapValues(records, (reports) =>
    reports
      .map(({ content }) => content)
      .reduce((best, next) => (replaces(next, best) ? next : best)),
  );
}

/** Forgets the origin of each table that has been dropped, or dropped and made again. */
export function outlivedOriginsPass(view: View): NamedPass<StoredRecord<'origins'>> {
  return {
    name: 'outlived origins',
    isHousekeeping: true,
    read: (after) => listRecords(view, { kind: 'origins' }, after),

    async save(transaction, origins) {
      const tables = await readTables(
        transaction,
        origins.map(({ key }) => key),
      );

      for (const { key, source, content } of origins) {
        if (tables.get(key)?.createdAt === content.createdAt) continue;

        const own = recordsOf(transaction, 'origins').select('id').where('source', '=', source);
        const ids = (await whereIn(own, 'key', [key])).map(({ id }) => id);

        await closeVersions(transaction, 'inventory', ids);
      }
    },
  };
}

/** The write nearest to the table's creation wins. A statement that has since been hidden does not. */
function replaces(origin: TableOrigin, rival: TableOrigin): boolean {
  const { at, createdAt, isFiltered } = origin;

  if (createdAt !== rival.createdAt) return true;
  if (at === rival.at) return isFiltered !== null || rival.isFiltered === null;

  return createdAt === null
    ? at > rival.at
    : Math.abs(at - createdAt) < Math.abs(rival.at - createdAt);
}
