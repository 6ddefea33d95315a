import { sum } from 'es-toolkit/math';
import { z } from 'zod';
import { groupBy, largest } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import { dayOf } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { readActivity } from '../lineage/store/activity.js';
import { edgesAround } from '../lineage/store/edges.js';
import { readUsageOf } from './store.js';

/** What the query history and lineage show of a table's use, under any of its names. */
export const SeenUse = z.object({
  readers: z.array(z.string()).describe('The users who were seen to read it.'),
  consumers: z.int(),
  downstream: z.array(z.string()),
  last_use: z.string().nullable(),
});

export type SeenUse = z.infer<typeof SeenUse>;

/** Reads the use of many tables at once. Call the result with all the names of one table. */
export async function readUse(view: View, names: string[]): Promise<(names: string[]) => SeenUse> {
  const keys = [...new Set(names.map((name) => name.toLowerCase()))];

  const usage = groupBy(await readUsageOf(view, 'table', keys), ({ subject }) => subject);
  const activities = await readActivity(view, keys);

  const flows = (await edgesAround(view, keys, 'downstream')).filter(
    ({ kind }) => kind === 'TRANSFORMED' || kind === 'VIEW',
  );
  const outflows = groupBy(flows, ({ source }) => nodeKey(source));

  return (ownNames) => {
    const own = ownNames.map((name) => name.toLowerCase());

    const days = own
      .flatMap((key) => usage.get(key) ?? [])
      .map(({ content }) => content)
      .filter(({ reads }) => reads > 0);

    const seen = own.flatMap((key) => activities.get(key) ?? []);
    const lastRead = largest(seen.map((activity) => activity.lastRead));
    const readOn = [...days.map(({ day }) => day), ...(lastRead === null ? [] : [dayOf(lastRead)])];

    const targets = own
      .flatMap((key) => outflows.get(key) ?? [])
      .filter(({ target }) => !own.includes(nodeKey(target)));

    return {
      readers: sortedUnique(days.flatMap(({ users }) => Object.keys(users))),
      consumers: sum(seen.map(({ consumers }) => consumers)),
      downstream: sortedUnique(targets.map(({ target }) => target.name)),
      last_use: sortedUnique(readOn).at(-1) ?? null,
    };
  };
}
