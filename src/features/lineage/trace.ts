import { uniqBy } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import {
  type Certainty,
  consumerKey,
  isNamed,
  type Use,
  useOfColumn,
  weakest,
} from '../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { UseReader } from '../consumers/use-reader.js';
import { combineUses, withWorkspaces } from '../consumers/uses.js';
import { type FlowStep, followFlows, isAliasEdge } from './column-flow.js';
import { type ActiveEdge, type Direction, edgeKey } from './store/edges.js';
import { ENDS_OF, type GraphPosition, walkLineage } from './walk.js';

/** It has only the mappings on the column's path. An edge that only filters on the column has none. */
export type TracedEdge = ActiveEdge & { certainty: Certainty; direction: Direction };

export interface TracedReader {
  node: LineageNode;
  use: Use;
  certainty: Certainty;
}

interface Position extends GraphPosition {
  at: LineageNode;
  variant: Certainty;
  isLast?: boolean;
  step?: FlowStep<Position>;
}

interface TraceLimits {
  directions: Direction[];
  depth?: number | undefined;
  /** No further hop is taken in a direction that has given this many edges. */
  enoughEdges?: number | undefined;
}

/** Follows a column to where it comes from and where it goes, nearest first. */
export async function traceColumn(
  view: View,
  node: LineageNode,
  column: string,
  { directions, depth, enoughEdges = Number.POSITIVE_INFINITY }: TraceLimits,
): Promise<{ edges: TracedEdge[]; readers: TracedReader[]; isTruncated: boolean }> {
  const start: Position = {
    node: nodeKey(node),
    column: column.toLowerCase(),
    at: node,
    variant: 'sure',
  };
  const found: { step: FlowStep<Position>; certainty: Certainty; direction: Direction }[] = [];
  const below = directions.includes('downstream') ? [start] : [];
  let isTruncated = false;

  for (const direction of directions.toSorted()) {
    const foundBefore = found.length;
    const flows = followFlows<Position>(view, direction);
    const follow = async (frontier: Position[]): Promise<Position[]> =>
      (await flows(frontier.filter(({ isLast }) => !isLast))).flatMap((step) =>
        after(step, direction),
      );

    for await (const { steps, arrivals } of walkLineage([start], follow, depth)) {
      for (const { step, variant } of steps)
        if (step) found.push({ step, certainty: variant, direction });
      for (const each of arrivals) if (direction === 'downstream' && !each.isLast) below.push(each);

      if (found.length - foundBefore >= enoughEdges && arrivals.some(({ isLast }) => !isLast)) {
        isTruncated = true;
        break;
      }
    }
  }

  // Both directions cross to the same aliases.
  const identity = ({ step: { edge } }: (typeof found)[number]): string =>
    isAliasEdge(edge) ? [edge.source, edge.target].map(nodeKey).sort().join(' ') : edgeKey(edge);

  const edges = [...groupBy(found, identity).values()].flatMap((alike): TracedEdge | [] => {
    const best = alike.find(({ certainty }) => certainty === 'sure') ?? alike[0];
    const columns = uniqBy(
      alike.flatMap(({ step }) => step.pair ?? []),
      (pair) => JSON.stringify(pair),
    );

    return best
      ? { ...best.step.edge, columns, certainty: best.certainty, direction: best.direction }
      : [];
  });

  return { edges, readers: await readersAt(view, below), isTruncated };
}

/** No values pass a filter, and above an unknown edge any table at all could be the source. */
function after(step: FlowStep<Position>, direction: Direction): Position | [] {
  const { via, pair, from, to } = step;
  if (via === 'none') return [];

  return {
    node: nodeKey(to),
    at: to,
    column: pair?.[ENDS_OF[direction].far].toLowerCase(),
    variant: via === 'unknown' ? 'possible' : from.variant,
    isLast: via === 'filter' || (via === 'unknown' && direction === 'upstream'),
    step,
  };
}

async function readersAt(view: View, positions: Position[]): Promise<TracedReader[]> {
  const own = await new UseReader(view).readOwn(positions.map(({ node }) => node));

  const readers = positions.flatMap(({ node, at, column, variant }) => {
    const reads = withWorkspaces(own.get(node) ?? []).filter(
      (use) => use.role === 'read' && isNamed(use),
    );

    return [...groupBy(reads, consumerKey).values()].flatMap((uses) => {
      const certainty = weakest(
        variant,
        useOfColumn(combineUses(uses), column),
        uses.some(({ isSure }) => isSure) ? 'sure' : 'possible',
      );

      return certainty ? { node: at, use: combineUses(uses), certainty } : [];
    });
  });

  const sureFirst = readers.toSorted(
    (a, b) => Number(b.certainty === 'sure') - Number(a.certainty === 'sure'),
  );

  return uniqBy(sureFirst, ({ node, use }) => `${nodeKey(node)} ${consumerKey(use)}`);
}
