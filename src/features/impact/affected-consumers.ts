import { partition } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/map';
import { groupBy } from '../../model/collections.js';
import {
  type Certainty,
  type Consumer,
  consumerKey,
  isNamed,
  isScheduled,
  type Use,
  useOfColumn,
  weakest,
} from '../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import type { PlacedUse, UseReader } from '../consumers/use-reader.js';
import { combineUses, useKey, withWorkspaces } from '../consumers/uses.js';
import type { ActiveEdge } from '../lineage/store/edges.js';
import { readOrigins } from '../origins/store.js';
import { type Circumstances, isStillRecurring, willRepeat } from './repetition.js';
import { type AffectedPosition, type Break, certaintyAt, type ImpactWalk } from './walk-impact.js';

/** One way in which a consumer is affected. */
export interface ConsumerImpact {
  consumer: Consumer & { user: string | null; lastSeen: number | null };
  certainty: Certainty;
  /** What it reads or writes. */
  place: AffectedPosition;
  action: 'reads' | 'writes';
  /** What it writes from that. */
  target?: LineageNode;
  areColumnsKnown: boolean;
}

type UseFinding = ConsumerImpact & { consumer: Use };

/** Kinds that keep no saved definition, so that a single visit says little about the next. */
const VISITORS = ['user', 'engine', 'recipient'];

/** The consumers that write along a broken edge, read what is affected, or write what is changed. */
export async function findAffectedConsumers(
  view: View,
  reader: UseReader,
  walk: ImpactWalk,
  now: number,
): Promise<{ findings: ConsumerImpact[]; readAnonymously: LineageNode[] }> {
  const own = await reader.readOwn(walk.affected.map(({ node }) => node));
  const origins = await readOrigins(
    view,
    walk.affected.flatMap(({ node, depth }) => (depth === 0 ? node : [])),
  );

  const usesAt = mapValues(own, (uses) => groupBy(withWorkspaces(uses).filter(isNamed), useKey));

  const alongEdges = walk.breaks.flatMap((each) =>
    alongEdge(each, usesAt.get(each.from.node), now),
  );
  const alreadyJudged = writersOf([...walk.breaks.map(({ edge }) => edge), ...walk.oneOffs]);
  const unharmed = writersOf(walk.unharmed);

  /** A read that feeds an edge has been judged with that edge, unless its own columns say more. */
  const isJudged = ({ place, consumer, areColumnsKnown }: UseFinding): boolean => {
    const writer = `${place.node} ${consumerKey(consumer)}`;

    return (
      consumer.role === 'feed' &&
      (alreadyJudged.has(writer) || (!areColumnsKnown && unharmed.has(writer)))
    );
  };

  const atPlaces = walk.affected
    .flatMap((place) =>
      [...(usesAt.get(place.node)?.values() ?? [])].flatMap(
        (uses) => atPlace(place, uses, { now, origin: origins.get(place.node) }) ?? [],
      ),
    )
    .filter((finding) => !isJudged(finding));

  const [indirect, direct] = partition(atPlaces, ({ consumer }) => consumer.role === 'indirect');
  const findings = [...alongEdges, ...direct];

  return {
    findings: [...findings, ...(await readersViaHiddenViews(reader, indirect, findings))],
    readAnonymously: walk.affected
      .filter(({ node }) => isReadAnonymously(own.get(node) ?? []))
      .map(({ at }) => at),
  };
}

/** Takes one consumer's uses of a place in one role. Writers matter only to what is itself changed. */
function atPlace(
  place: AffectedPosition,
  uses: PlacedUse[],
  circumstances: Circumstances,
): UseFinding | undefined {
  const action = uses[0]?.role === 'write' ? 'writes' : 'reads';
  if (action === 'writes' && place.depth > 0) return undefined;

  const consumer = combineUses(uses);
  const ofColumn = useOfColumn(consumer, place.column);

  const certainty = weakest(
    certaintyAt(place),
    ofColumn,
    uses.some(({ isSure }) => isSure) ? 'sure' : 'possible',
    action === 'writes'
      ? willRepeat(consumer, circumstances)
      : willReadAgain(consumer, circumstances.now),
  );

  return certainty && { consumer, certainty, place, action, areColumnsKnown: ofColumn === 'sure' };
}

function alongEdge(
  { edge, from, to, via, certainty }: Break,
  usesOfSource: Map<string, PlacedUse[]> | undefined,
  now: number,
): ConsumerImpact[] {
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
    // An edge has the columns of all its writers together.
    const uses = writers.length > 1 ? usesOfSource?.get(useKey(consumer)) : undefined;
    const ofColumn = uses ? useOfColumn(combineUses(uses), from.column) : 'sure';
    const own = weakest(certainty, ofColumn, willRepeat(consumer, { now, edge }));

    return own ? { ...finding, consumer, certainty: own } : [];
  });

  return [...glueJobs, ...repeating];
}

export function willReadAgain(use: Use, now: number): Certainty | undefined {
  if (use.role === 'feed') return willRepeat(use, { now });

  return VISITORS.includes(use.kind) && !isStillRecurring(use, now) ? 'possible' : 'sure';
}

/** The walk has judged every consumer whose way to the table is known. The others came by a hidden view. */
async function readersViaHiddenViews(
  reader: UseReader,
  indirect: ConsumerImpact[],
  others: ConsumerImpact[],
): Promise<ConsumerImpact[]> {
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
