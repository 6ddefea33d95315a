import { commitOnce } from '../../../engine/checkpoint-loop.js';
import { readLineageWindow } from '../../../engine/increments.js';
import type { Step } from '../../../engine/step.js';
import { getOrCreate } from '../../../model/collections.js';
import { type Consumer, consumerKey } from '../../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { visible } from '../../../store/visible.js';
import { UseReader } from '../../consumers/use-reader.js';
import { listTables, readTables } from '../../inventory/store/tables.js';
import { isAliasEdge } from '../../lineage/column-flow.js';
import { findAffectedConsumers } from '../affected-consumers.js';
import { RELATIONS, relationOf } from '../reasons.js';
import { type Affected, walkImpact } from '../walk-impact.js';
import { NONE, type PackedGraph, type PackedNode, replaceGraph } from './store.js';

/** With fewer edges than this, the longest walk is quick without a graph. */
const FEWEST_EDGES = 5000;
const NODES_PER_PAGE = 1000;

/** Stores the graph on which a long walk of `impact` goes on. A retry builds it again. */
export async function storeImpactGraph(step: Step): Promise<void> {
  const { view } = step;
  const lastNeeded = visible(view, 'edge')
    .select('id')
    .limit(1)
    .offset(FEWEST_EDGES - 1);

  const graph =
    (await lastNeeded.executeTakeFirst()) && (await buildGraph(view, () => step.yieldIfDue()));

  await commitOnce(step, { name: 'impact graph', source: '' }, (transaction) =>
    replaceGraph(transaction, graph),
  );
}

export async function buildGraph(
  view: View,
  yieldIfDue: () => Promise<void>,
): Promise<PackedGraph> {
  const builder = new GraphBuilder();
  const now = (await readLineageWindow(view))?.end ?? Date.now();
  const uses = new UseReader(view);

  for await (const page of listTables(view)) {
    for (const { fullName, type } of page)
      builder.numberOf({ name: fullName, kind: 'table', type });
    await yieldIfDue();
  }

  // The list grows as edges lead to locations, and to tables that are not in the inventory.
  for (let done = 0; done < builder.graph.nodes.length; ) {
    const page = builder.graph.nodes.slice(done, done + NODES_PER_PAGE);

    await builder.addHop(view, page, { now, uses });
    await yieldIfDue();
    done += page.length;
  }

  return builder.graph;
}

class GraphBuilder {
  readonly graph: PackedGraph = { nodes: [], consumers: [], users: [] };
  readonly #nodes = new Map<string, number>();
  readonly #consumers = new Map<string, number>();
  readonly #users = new Map<string, number>();

  numberOf(node: LineageNode): number {
    const add = (): number =>
      this.graph.nodes.push({ ...node, owner: null, edges: [], consumers: [], copies: [] }) - 1;

    return getOrCreate(this.#nodes, nodeKey(node), add);
  }

  /** Notes what would break one hop from each of some nodes, if the whole node were sure to. */
  async addHop(
    view: View,
    page: PackedNode[],
    { now, uses }: { now: number; uses: UseReader },
  ): Promise<void> {
    const starts = page.map(
      (at): Affected => ({ node: nodeKey(at), at, depth: 1, variant: 'sure' }),
    );

    const walk = await walkImpact(view, starts, { now, redefined: new Set(), stopsAt: () => true });
    const { findings } = await findAffectedConsumers(view, uses, walk, now);
    const tables = await readTables(
      view,
      starts.map(({ node }) => node),
    );

    for (const { node, at } of starts) this.#packed(at).owner = tables.get(node)?.owner ?? null;

    for (const each of walk.breaks) {
      const { from, to, certainty, edge } = each;

      this.#packed(from.at).edges.push(
        this.numberOf(to),
        Number(certainty === 'sure'),
        RELATIONS.indexOf(relationOf(each)),
      );

      // A walk crosses a set of aliases only from the first that it meets, so the others lead back to that.
      if (isAliasEdge(edge))
        this.#packed(to).edges.push(this.numberOf(from.at), 1, RELATIONS.indexOf('alias'));
    }

    for (const { place, consumer, certainty, target } of findings) {
      this.#packed(place.at).consumers.push(
        this.#numberOfConsumer(consumer),
        Number(certainty === 'sure'),
        target ? this.numberOf(target) : NONE,
        consumer.lastSeen ?? NONE,
        consumer.user === null
          ? NONE
          : getOrCreate(this.#users, consumer.user, (user) => this.graph.users.push(user) - 1),
      );
    }

    for (const { source, target, lastSeen } of walk.oneOffs)
      this.#packed(source).copies.push(this.numberOf(target), lastSeen ?? NONE);
  }

  #packed(node: LineageNode): PackedNode {
    return this.graph.nodes[this.numberOf(node)] as PackedNode;
  }

  #numberOfConsumer({ kind, id, workspace }: Consumer): number {
    const consumer = { kind, id, workspace };

    return getOrCreate(
      this.#consumers,
      consumerKey(consumer),
      () => this.graph.consumers.push(consumer) - 1,
    );
  }
}
