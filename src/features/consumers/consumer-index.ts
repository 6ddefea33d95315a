import { appendTo, groupBy } from '../../model/collections.js';
import { isNamed } from '../../model/consumers.js';
import { Precomputed } from '../../store/precomputed.js';
import type { View } from '../../store/schema.js';
import { digest } from '../../text/digest.js';
import { activitiesMentioning, readActivities, type StoredActivity } from './store.js';

const INDEX = new Precomputed<[id: string, nodes: string[]][]>('nodes by consumer');
const PARTS = 128;

/** Uses are stored by table. This notes which tables to look at for each consumer's id. */
export class ConsumerIndex {
  readonly #nodesById = new Map<string, string[]>();

  add({ node, uses }: StoredActivity): void {
    for (const id of new Set(uses.filter(isNamed).map((use) => use.id)))
      appendTo(this.#nodesById, id, node);
  }

  put(transaction: View): Promise<void> {
    const byPart = groupBy(this.#nodesById, ([id]) => partOf(id));
    const parts = Array.from({ length: PARTS }, (_, part) => byPart.get(part) ?? []);

    return INDEX.put(transaction, ...parts);
  }
}

/** The activities that may include a consumer with this id. */
export async function activitiesOf(view: View, id: string): Promise<StoredActivity[]> {
  const part = await INDEX.read(view, partOf(id));

  return part
    ? readActivities(view, new Set(new Map(part).get(id)))
    : activitiesMentioning(view, id);
}

function partOf(id: string): number {
  return Buffer.from(digest(id), 'base64url').readUInt8() % PARTS;
}
