import type { View } from '../../store/schema.js';
import type { Direction } from './store/edges.js';
import { followTables, type Hop, type TableStep, walkLineage } from './walk.js';

/** One end's search. */
interface Side {
  hops: AsyncGenerator<Hop<TableStep>>;
  /** For each table that it has reached, the one before it. */
  cameFrom: Map<string, string | undefined>;
}

/**
 * The keys of the tables along which data flows from one to another. It searches from both ends,
 * since either alone could cover most of the estate.
 */
export async function shortestPath(
  view: View,
  source: string,
  target: string,
): Promise<string[] | undefined> {
  const sideFrom = (node: string, direction: Direction): Side => ({
    hops: walkLineage([{ node }], followTables(view, direction)),
    cameFrom: new Map([[node, undefined]]),
  });
  const [down, up] = [sideFrom(source, 'downstream'), sideFrom(target, 'upstream')];

  for (;;) {
    const [smaller, other] = down.cameFrom.size < up.cameFrom.size ? [down, up] : [up, down];
    const hop = await smaller.hops.next();
    if (hop.done) return undefined;

    for (const { node, from } of hop.value.arrivals) {
      smaller.cameFrom.set(node, from);

      if (other.cameFrom.has(node))
        return [...wayBack(node, down).reverse(), node, ...wayBack(node, up)];
    }
  }
}

function wayBack(node: string, { cameFrom }: Side): string[] {
  const way: string[] = [];

  for (let at = cameFrom.get(node); at !== undefined; at = cameFrom.get(at)) way.push(at);

  return way;
}
