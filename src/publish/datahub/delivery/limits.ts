const MIB = 1024 * 1024;

/** Enough for a proposal's URN and system metadata, and for what surrounds a list of proposals. */
const ENVELOPE_BYTES = 64 * 1024;

export const MOST_REQUEST_BYTES = 15 * MIB - ENVELOPE_BYTES;

/** A write that is queued must also fit in one Kafka message. */
export function mostAspectBytes(isQueued: boolean): number {
  return (isQueued ? 5 * MIB : MOST_REQUEST_BYTES) - ENVELOPE_BYTES;
}

/** Divides a list, in order, into runs that keep within each limit. An item that is over one stands alone. */
export function packed<Item>(
  items: Item[],
  ...limits: { most: number; sizeOf(item: Item): number }[]
): Item[][] {
  const runs: Item[][] = [];
  let totals: number[] = [];

  for (const item of items) {
    const sizes = limits.map(({ sizeOf }) => sizeOf(item));
    const grown = sizes.map((size, index) => size + (totals[index] ?? 0));
    const run = runs.at(-1);

    if (run && limits.every(({ most }, index) => (grown[index] ?? 0) <= most)) {
      run.push(item);
      totals = grown;
    } else {
      runs.push([item]);
      totals = sizes;
    }
  }

  return runs;
}
