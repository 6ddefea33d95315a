/** Groups into a Map, since a plain object cannot safely be keyed by users' names. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();

  for (const item of items) {
    appendTo(groups, keyOf(item), item);
  }

  return groups;
}

export function appendTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);

  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** Like `flatMap`, which in Node 20 is ten times as slow. Use it where there are millions of lists. */
export function joined<Item, Part>(items: Item[], partsOf: (item: Item) => Part[]): Part[] {
  const parts: Part[] = [];

  for (const item of items) for (const part of partsOf(item)) parts.push(part);

  return parts;
}

/** Returns the cached value for a key, creating and storing it first if there is none. */
export function getOrCreate<Key, Value>(
  cache: Map<Key, Value>,
  key: Key,
  make: (key: Key) => Value,
): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;

  const made = make(key);
  cache.set(key, made);

  return made;
}

/** Gives a function that returns one copy of each distinct text, however often it is given. */
export function interning(): <Text extends string | null>(text: Text) => Text {
  const texts = new Map<string | null, string | null>();

  return (text) => getOrCreate(texts, text, () => text) as typeof text;
}

/** Unlike `Math.max(...values)`, this does not overflow the stack on a long list. */
export function largest(values: Iterable<number | null>): number | null {
  let best: number | null = null;

  for (const value of values) {
    if (value !== null && (best === null || value > best)) best = value;
  }

  return best;
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const collected: Item[] = [];
  for await (const item of items) collected.push(item);

  return collected;
}

/** Sorts an object's keys, so that a reply in a different order does not look like a change. */
export function sortedByKey<Value>(record: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}
