import { differenceBy } from 'es-toolkit/array';
import { z } from 'zod';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';

/** Two runs to compare. Either can be the later. */
export interface RunPair {
  from: View;
  to: View;
  /** Whether the catalog, schema, table or location with this key is to be compared. */
  includes(key: string): boolean;
  /** Called between pieces of work, so that a server or a worker stays responsive. */
  pause(): Promise<void>;
}

export type Changes<Entry> = Record<'added' | 'removed', Entry[]>;

export type Sides<Item> = [earlier: Item | undefined, later: Item | undefined];

export function changes<Entry extends z.ZodType>(
  entry: Entry,
): z.ZodObject<Record<'added' | 'removed', z.ZodArray<Entry>>> {
  return z.object({ added: z.array(entry), removed: z.array(entry) });
}

/** Each key's value in both runs. */
export async function* sideBySide<Item>(
  { from, to, pause }: RunPair,
  keys: string[],
  read: (view: View, keys: string[]) => Promise<Map<string, Item>>,
): AsyncGenerator<[...Sides<Item>, key: string]> {
  for (const batch of batchesOf(keys)) {
    const earlier = await read(from, batch);
    const later = await read(to, batch);

    for (const key of batch) yield [earlier.get(key), later.get(key), key];
    await pause();
  }
}

export async function diffItems<Item, Entry, Change>(
  sides: AsyncIterable<[...Sides<Item>, key: string]>,
  toEntry: (item: Item) => Entry,
  toChanges: (earlier: Item, later: Item) => Change[],
): Promise<Changes<Entry> & { changed: Change[] }> {
  const diff: Changes<Entry> & { changed: Change[] } = { added: [], removed: [], changed: [] };

  for await (const [earlier, later] of sides) {
    if (earlier && later) diff.changed.push(...toChanges(earlier, later));
    else if (later) diff.added.push(toEntry(later));
    else if (earlier) diff.removed.push(toEntry(earlier));
  }

  return diff;
}

export function difference<Item>(
  earlier: Item[],
  later: Item[],
  identify: (item: Item) => string = JSON.stringify,
): Changes<Item> {
  return {
    added: differenceBy(later, earlier, identify),
    removed: differenceBy(earlier, later, identify),
  };
}
