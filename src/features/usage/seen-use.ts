import { sum } from 'es-toolkit/math';
import { groupBy, largest } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import { type Day, dayOf } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { readActivity } from '../lineage/store/activity.js';
import { edgesAround } from '../lineage/store/edges.js';
import { readUsageOf } from './store.js';

/** What the query history and lineage show of a table's use, under any of its names. */
export interface SeenUse {
  /** Who was seen to read it. */
  readers: string[];
  consumers: number;
  downstream: string[];
  last_use: Day | null;
}

/** Reads many tables in one go. The result is then asked about each one, by all of its names. */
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
