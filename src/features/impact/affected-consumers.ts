import { groupBy } from '../../model/collections.js';
import {
  type Certainty,
  type Consumer,
  columnsOf,
  consumerKey,
  isNamed,
  isScheduled,
  type Use,
  useOfColumn,
  weakest,
} from '../../model/consumers.js';
import { isOneDay } from '../../model/day-sets.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import type { PlacedUse, UseReader } from '../consumers/use-reader.js';
import { combineUses, useKey, withWorkspaces } from '../consumers/uses.js';
import type { ActiveEdge } from '../lineage/store/edges.js';
import { readOrigins } from '../origins/store.js';
import { willRepeat } from './repetition.js';
import { type Affected, type Break, certaintyAt, type ImpactWalk } from './walk-impact.js';

/** One way in which a consumer is affected. */
export interface Finding {
  consumer: Consumer & { user: string | null; lastSeen: number | null };
  certainty: Certainty;
  /** What it reads or writes. */
  place: Affected;
  action: 'reads' | 'writes';
  /** What it writes from that. */
  target?: LineageNode;
  areColumnsKnown: boolean;
}

/** Kinds that keep no saved definition, so that a single visit says little about the next. */
const VISITORS = ['user', 'engine', 'recipient'];

/** The consumers that write along a broken edge, read what is affected, or write what is changed. */
export async function findAffectedConsumers(
  view: View,
  reader: UseReader,
  walk: ImpactWalk,
  now: number,
): Promise<{ findings: Finding[]; readAnonymously: LineageNode[] }> {
  const own = await reader.readOwn(walk.affected.map(({ node }) => node));
  const origins = await readOrigins(
    view,
    walk.affected.flatMap(({ node, depth }) => (depth === 0 ? node : [])),
  );

  const judged = writersOf([...walk.breaks.map(({ edge }) => edge), ...walk.oneOffs]);
  const unharmed = writersOf(walk.unharmed);

  const findings = walk.breaks.flatMap((each) => alongEdge(each, now));
  const indirect: Finding[] = [];
  const readAnonymously: LineageNode[] = [];

  for (const place of walk.affected) {
    const uses = withWorkspaces(own.get(place.node) ?? []);

    if (isReadAnonymously(uses)) readAnonymously.push(place.at);

    for (const alike of groupBy(uses.filter(isNamed), useKey).values()) {
      const use = combineUses(alike);
      const areColumnsKnown = columnsOf(alike) !== null;
      const writer = `${place.node} ${consumerKey(use)}`;

      if (use.role === 'write' && place.depth > 0) continue;
      if (use.role === 'feed' && (judged.has(writer) || (!areColumnsKnown && unharmed.has(writer))))
        continue;

      const certainty = weakest(
        certaintyAt(place),
        useOfColumn(alike, place.column),
        alike.some(({ isSure }) => isSure) ? 'sure' : 'possible',
        use.role === 'write'
          ? willRepeat(use, { now, origin: origins.get(place.node) })
          : willReadAgain(use, now),
      );
      if (certainty === undefined) continue;

      const action = use.role === 'write' ? 'writes' : 'reads';

      (use.role === 'indirect' ? indirect : findings).push({
        consumer: use,
        certainty,
        place,
        action,
        areColumnsKnown,
      });
    }
  }

  return {
    findings: [...findings, ...(await unexplained(reader, indirect, findings))],
    readAnonymously,
  };
}

function alongEdge({ edge, from, to, via, certainty }: Break, now: number): Finding[] {
  const finding = {
    place: from,
    action: 'reads',
    target: to,
    areColumnsKnown: via !== 'unknown',
  } as const;

  // Lineage can credit a view's edge to whoever made it or read it, but only a job makes it again.
  const writers = edge.writers.filter(
    (use) => isNamed(use) && (edge.kind !== 'VIEW' || isScheduled(use)),
  );

  const glueJobs = (edge.jobs ?? []).map((id) => ({
    ...finding,
    consumer: { kind: 'glue_job', id, workspace: null, user: null, lastSeen: null },
    certainty,
  }));

  const repeating = writers.flatMap((consumer) => {
    const own = weakest(certainty, willRepeat(consumer, { now, edge }));

    return own ? { ...finding, consumer, certainty: own } : [];
  });

  return [...glueJobs, ...repeating];
}

function willReadAgain(use: Use, now: number): Certainty | undefined {
  if (use.role === 'feed') return willRepeat(use, { now });

  return VISITORS.includes(use.kind) && isOneDay(use.days) ? 'possible' : 'sure';
}

/** The walk has judged every consumer whose way to the table is known. The others came by a hidden view. */
async function unexplained(
  reader: UseReader,
  indirect: Finding[],
  others: Finding[],
): Promise<Finding[]> {
  const listed = new Set(others.map(({ consumer }) => consumerKey(consumer)));
  const unlisted = indirect.filter(({ consumer }) => !listed.has(consumerKey(consumer)));
  const byNode = groupBy(unlisted, ({ place }) => place.node);
  const useOf = await reader.read([...byNode.keys()]);

  return [...byNode].flatMap(([node, alike]) => {
    const explained = new Set(
      useOf(node)
        .reads.filter(({ role }) => role !== 'indirect')
        .map(consumerKey),
    );

    // Column lineage can show that a column was read, whichever way the consumer came.
    return alike.filter(
      ({ consumer, place, areColumnsKnown }) =>
        (areColumnsKnown && place.column !== undefined) || !explained.has(consumerKey(consumer)),
    );
  });
}

function writersOf(edges: ActiveEdge[]): Set<string> {
  return new Set(
    edges.flatMap(({ source, writers }) =>
      writers.map((use) => `${nodeKey(source)} ${consumerKey(use)}`),
    ),
  );
}

/** The history often names the user of a read that lineage does not. */
function isReadAnonymously(uses: PlacedUse[]): boolean {
  const reads = uses.filter(({ role }) => role === 'read');

  return reads.some((use) => !isNamed(use)) && !reads.some(({ kind }) => kind === 'user');
}
