const MIB = 1024 * 1024;

/** Room for a proposal's URN and system metadata, and for the JSON around a list of proposals. */
const ENVELOPE_BYTES = 64 * 1024;

export const MOST_REQUEST_BYTES = 15 * MIB - ENVELOPE_BYTES;

/** A queued write must also fit in one Kafka message. */
export function mostAspectBytes(isQueued: boolean): number {
  return (isQueued ? 5 * MIB : MOST_REQUEST_BYTES) - ENVELOPE_BYTES;
}

/** Splits a list, in order, into chunks within every limit. An oversized item gets its own. */
export function chunkWithin<Item>(
  items: Item[],
  ...limits: { most: number; sizeOf(item: Item): number }[]
): Item[][] {
  const chunks: Item[][] = [];
  let totals: number[] = [];

  for (const item of items) {
    const sizes = limits.map(({ sizeOf }) => sizeOf(item));
    const grown = sizes.map((size, index) => size + (totals[index] ?? 0));
    const chunk = chunks.at(-1);

    if (chunk && limits.every(({ most }, index) => (grown[index] ?? 0) <= most)) {
      chunk.push(item);
      totals = grown;
    } else {
      chunks.push([item]);
      totals = sizes;
    }
  }

  return chunks;
}
