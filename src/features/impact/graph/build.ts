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
import { type ConsumerImpact, findAffectedConsumers } from '../affected-consumers.js';
import { RELATIONS, relationOf } from '../reasons.js';
import { type AffectedPosition, type Break, walkImpact } from '../walk-impact.js';
import { NONE, type NodeTraits, type PackedGraph, RowsBuilder, splitTime } from './packed-graph.js';
import { replaceGraph } from './store.js';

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
  const builder = new GraphBuilder(view, (await readLineageWindow(view))?.end ?? Date.now());
  const { nodes } = builder;

  for await (const page of listTables(view)) {
    for (const { fullName, type } of page) nodes.numberOf({ name: fullName, kind: 'table', type });
    await yieldIfDue();
  }

  // The list grows as edges lead to locations, and to tables that are not in the inventory.
  for (let done = 0; done < nodes.list.length; ) {
    const page = nodes.list.slice(done, done + NODES_PER_PAGE);

    await builder.addHopFrom(page);
    await yieldIfDue();
    done += page.length;
  }

  return builder.pack();
}

/** Gives each distinct item the next number. */
class Numbering<Item> {
  readonly list: Item[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #keyOf: (item: Item) => string;

  constructor(keyOf: (item: Item) => string) {
    this.#keyOf = keyOf;
  }

  numberOf(item: Item | null | undefined): number {
    return item
      ? getOrCreate(this.#numbers, this.#keyOf(item), () => this.list.push(item) - 1)
      : NONE;
  }
}

class GraphBuilder {
  readonly nodes = new Numbering<LineageNode>(nodeKey);
  readonly #traits = new Numbering<NodeTraits>(JSON.stringify);
  readonly #consumers = new Numbering<Consumer>(consumerKey);
  readonly #users = new Numbering<string>(String);

  readonly #nodeRows = new RowsBuilder('traits');
  readonly #edges = new RowsBuilder('target', 'isSure', 'relation');
  readonly #uses = new RowsBuilder('consumer', 'isSure', 'target', 'user', 'day', 'time');
  readonly #copies = new RowsBuilder('target', 'day', 'time');

  readonly #view: View;
  readonly #now: number;
  readonly #useReader: UseReader;

  constructor(view: View, now: number) {
    this.#view = view;
    this.#now = now;
    this.#useReader = new UseReader(view);
  }

  /** Notes what would break one hop from each of some nodes, if the whole node were sure to. */
  async addHopFrom(page: LineageNode[]): Promise<void> {
    const [view, now, { nodes }] = [this.#view, this.#now, this];
    const starts = page.map(
      (at): AffectedPosition => ({ node: nodeKey(at), at, depth: 1, variant: 'sure' }),
    );

    const walk = await walkImpact(view, starts, { now, redefined: new Set(), stopsAt: () => true });
    const { findings } = await findAffectedConsumers(view, this.#useReader, walk, now);
    const tables = await readTables(view, page.map(nodeKey));

    for (const node of page) {
      const traits = {
        kind: node.kind,
        type: node.type,
        owner: tables.get(nodeKey(node))?.owner ?? null,
      };

      this.#nodeRows.add(nodes.numberOf(node), { traits: this.#traits.numberOf(traits) });
    }

    for (const each of walk.breaks) this.#addEdge(each);
    for (const each of findings) this.#addUse(each);

    for (const { source, target, lastSeen } of walk.oneOffs.filter(
      ({ target }) => target.kind === 'table',
    ))
      this.#copies.add(nodes.numberOf(source), {
        target: nodes.numberOf(target),
        ...splitTime(lastSeen),
      });
  }

  pack(): PackedGraph {
    const names = this.nodes.list.map(({ name }) => name);

    return {
      lists: {
        names,
        traits: this.#traits.list,
        consumers: this.#consumers.list,
        users: this.#users.list,
      },
      nodes: this.#nodeRows.pack(names.length),
      edges: this.#edges.pack(names.length),
      uses: this.#uses.pack(names.length),
      copies: this.#copies.pack(names.length),
    };
  }

  #addEdge(broken: Break): void {
    const [source, target] = [this.nodes.numberOf(broken.from.at), this.nodes.numberOf(broken.to)];
    const row = {
      isSure: Number(broken.certainty === 'sure'),
      relation: RELATIONS.indexOf(relationOf(broken)),
    };

    this.#edges.add(source, { ...row, target });

    // A walk crosses a set of aliases only from the first that it meets, so the others lead back to that.
    if (isAliasEdge(broken.edge)) this.#edges.add(target, { ...row, target: source });
  }

  #addUse({ place, consumer, certainty, target }: ConsumerImpact): void {
    const { kind, id, workspace, user, lastSeen } = consumer;

    this.#uses.add(this.nodes.numberOf(place.at), {
      consumer: this.#consumers.numberOf({ kind, id, workspace }),
      isSure: Number(certainty === 'sure'),
      target: this.nodes.numberOf(target),
      user: this.#users.numberOf(user),
      ...splitTime(lastSeen),
    });
  }
}
