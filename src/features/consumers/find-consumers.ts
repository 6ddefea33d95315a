import { partition } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { consumerKey, isNamed, type Use } from '../../model/consumers.js';
import type { LineageNode } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { readSummaries } from '../inventory/store/tables.js';
import { findNode } from '../lineage/find-node.js';
import { activitiesOf } from './consumer-index.js';
import { byName, type ReportedConsumer, toReportedConsumer } from './consumer-report.js';
import { readConsumerNames, searchConsumerNames } from './names.js';
import { isPartialKey, PartialNames } from './partial-names.js';
import type { StoredActivity } from './store.js';
import { combineUses, withWorkspaces } from './uses.js';

/** A consumer, and all that it touches. */
export interface FoundConsumer {
  consumer: ReportedConsumer;
  uses: { node: LineageNode; use: Use }[];
}

const MOST_IDS = 10;

/** The consumers with this id, in any workspace and of any kind. */
export async function findConsumers(view: View, id: string): Promise<FoundConsumer[]> {
  const activities = await withWholeNames(view, await activitiesOf(view, id));
  const nodes = await nodesOf(
    view,
    activities.map(({ node }) => node),
  );

  const uses = withWorkspaces(
    activities.flatMap(({ node: key, uses }) => {
      const node = nodes.get(key);

      return node
        ? uses.filter((use) => use.id === id && isNamed(use)).map((use) => ({ ...use, node }))
        : [];
    }),
  );
  const names = await readConsumerNames(view, uses);

  return [...groupBy(uses, consumerKey).values()]
    .map((alike) => ({
      consumer: toReportedConsumer(combineUses(alike), names),
      uses: alike.map(({ node, ...use }) => ({ node, use })),
    }))
    .sort((a, b) => byName(a.consumer, b.consumer));
}

/** The consumers with this id, or failing that a few whose names hold it. */
export async function searchConsumers(view: View, text: string): Promise<FoundConsumer[]> {
  const found = await findConsumers(view, text);
  if (found.length > 0) return found;

  for (const id of (await searchConsumerNames(view, text)).slice(0, MOST_IDS)) {
    const named = await findConsumers(view, id);

    found.push(
      ...named.filter(({ consumer }) => consumer.name?.toLowerCase().includes(text.toLowerCase())),
    );
  }

  return found;
}

/** A partial name stands for each table that it may mean. */
async function withWholeNames(view: View, activities: StoredActivity[]): Promise<StoredActivity[]> {
  const partialNames = new PartialNames(view);
  const [partial, whole] = partition(activities, ({ node }) => isPartialKey(node));

  for (const activity of partial) {
    const { keys } = await partialNames.meaningsOf(activity.source, activity.node);

    for (const node of keys) whole.push({ ...activity, node });
  }

  return whole;
}

/** Leaves out what the filters exclude. */
async function nodesOf(view: View, keys: string[]): Promise<Map<string, LineageNode | undefined>> {
  const tables = await readSummaries(view, keys);
  const nodes = new Map<string, LineageNode | undefined>();

  for (const key of new Set(keys)) {
    const table = tables.get(key);

    nodes.set(
      key,
      table
        ? { name: table.fullName, kind: 'table', type: table.type }
        : (await findNode(view, key))?.node,
    );
  }

  return nodes;
}
