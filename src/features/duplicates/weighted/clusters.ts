import { groupBy } from '../../../model/collections.js';
import type { DuplicatePair } from '../../../model/duplicates.js';
import { readTableName } from '../naming/table-name.js';
import { titleCase } from '../naming/words.js';
import { forEach, type YieldIfDue } from '../pacing.js';
import { type Cluster, LARGEST_WHOLE_GROUP, reaches } from '../scorer.js';
import { withoutNested } from './aliases.js';
import { explain } from './design.js';
import { marksWithin } from './group-marks.js';
import type { TableKind, TableSignals } from './kinds.js';
import { joinKinds } from './linkage.js';
import { toPair } from './pairs.js';
import { Rivals, type TableLink } from './rivals.js';
import type { Judge } from './score.js';
import { pairsWithin } from './table-pairs.js';

export interface Clustering {
  kinds: TableKind[];
  judge: Judge;
  threshold: number;
  yieldIfDue: YieldIfDue;
}

/** In the order of their first members. */
export async function formClusters(edges: TableLink[], clustering: Clustering): Promise<Cluster[]> {
  const { kinds, judge, threshold, yieldIfDue } = clustering;

  const bestFirst = await discounted(edges, yieldIfDue);
  const groups = await joinKinds(bestFirst, threshold, yieldIfDue);

  const inside = groupBy(
    bestFirst.filter(
      ({ a, b, score }) =>
        reaches(score, threshold) && groups.rootOf(a.kind) === groups.rootOf(b.kind),
    ),
    ({ a }) => groups.rootOf(a.kind),
  );

  const clusters: Cluster[] = [];

  const isJoined = new Set([...inside.values()].flat().flatMap(({ a, b }) => [a.kind, b.kind]));
  const grouped = kinds.filter((kind) => kind.members.length > 1 || isJoined.has(kind));

  await forEach(
    [...groupBy(grouped, (kind) => groups.rootOf(kind))],
    yieldIfDue,
    ([root, joined]) => {
      const members = withoutNested(membersOf(joined));

      if (members.length > 1) clusters.push(toCluster(members, inside.get(root) ?? [], judge));
    },
  );

  return clusters;
}

function membersOf(kinds: TableKind[]): TableSignals[] {
  const members: TableSignals[] = [];
  for (const kind of kinds) for (const member of kind.members) members.push(member);

  return members.sort((a, b) => a.id - b.id);
}

async function discounted(edges: TableLink[], yieldIfDue: YieldIfDue): Promise<TableLink[]> {
  const rivals = new Rivals();
  const lowered: TableLink[] = [];

  await forEach(edges, yieldIfDue, (edge) => rivals.add(edge));
  await forEach(edges, yieldIfDue, (edge) => {
    lowered.push({ ...edge, score: edge.score * rivals.discount(edge) });
  });

  return lowered.sort((x, y) => y.score - x.score || x.a.id - y.a.id || x.b.id - y.b.id);
}

function toCluster(members: TableSignals[], edges: TableLink[], judge: Judge): Cluster {
  return {
    members: members.map(({ table }) => table),
    label: ({ name }) => titleCase(readTableName(name.table).subject.join(' ')),
    marksWithin: (ownMarks) => marksWithin(members, ownMarks),
    pairs: () => pairsOf(members, edges, judge),

    explain(bestFirst) {
      const places = new Map(bestFirst.map((table, place) => [table, place]));
      const placeOf = ({ table }: TableSignals): number => places.get(table) ?? 0;

      return explain(
        members.toSorted((a, b) => placeOf(a) - placeOf(b)),
        judge,
      );
    },
  };
}

function pairsOf(members: TableSignals[], edges: TableLink[], judge: Judge): DuplicatePair[] {
  const isMember = new Set(members);
  const isWhole = members.length <= LARGEST_WHOLE_GROUP;

  const pairs = edges
    .filter(({ a, b }) => isMember.has(a) && isMember.has(b))
    .map(({ a, b, score }) => toPair(judge.compare(a, b), score));

  for (const alike of groupBy(members, ({ kind }) => kind).values()) {
    for (const [a, b] of pairsWithin(alike, isWhole)) pairs.push(toPair(judge.compare(a, b)));
  }

  return pairs;
}
