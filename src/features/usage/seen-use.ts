import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import { dayOf } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import type { TableUse } from '../consumers/use-reader.js';
import { activeEdgesAround } from '../lineage/store/edges.js';
import { readUsageOf } from './store.js';

/** What the query history and lineage show of a table's use, under any of its names. */
export const SeenUse = z.object({
  readers: z.array(z.string()).describe('The users who were seen to read it.'),
  consumers: z.int(),
  downstream: z.array(z.string()),
  last_use: z.string().nullable(),
});

export type SeenUse = z.infer<typeof SeenUse>;

/** Finds what many tables feed at once. Call the result with one table's names and its use. */
export async function readSeenUse(
  view: View,
  names: string[],
): Promise<(names: string[], use: TableUse) => SeenUse> {
  const keys = [...new Set(names.map((name) => name.toLowerCase()))];
  const usage = groupBy(await readUsageOf(view, 'table', keys), ({ subject }) => subject);

  const flows = (await activeEdgesAround(view, keys, 'downstream')).filter(
    ({ kind }) => kind === 'TRANSFORMED' || kind === 'VIEW',
  );
  const outflows = groupBy(flows, ({ source }) => nodeKey(source));

  return (ownNames, { reads, consumers, lastRead }) => {
    const own = ownNames.map((name) => name.toLowerCase());

    // A dashboard's use names only its last viewer, whereas usage counts them all.
    const counted = own
      .flatMap((key) => usage.get(key) ?? [])
      .flatMap(({ content }) => Object.keys(content.users));
    const last = reads.flatMap(({ isSure, user }) => (isSure && user) || []);

    const targets = own
      .flatMap((key) => outflows.get(key) ?? [])
      .filter(({ target }) => !own.includes(nodeKey(target)));

    return {
      readers: sortedUnique([...counted, ...last]),
      consumers,
      downstream: sortedUnique(targets.map(({ target }) => target.name)),
      last_use: lastRead === null ? null : dayOf(lastRead),
    };
  };
}
