import { groupBy } from '../../../model/collections.js';
import type { DuplicatePair } from '../../../model/duplicates.js';
import { splitTableName } from '../naming/table-name.js';
import { titleCase } from '../naming/words.js';
import { type Cluster, LARGEST_WHOLE_GROUP, reaches } from '../scorer.js';
import { forEach, type YieldIfDue } from '../yielding.js';
import { withoutNested } from './aliases.js';
import { clusterClasses } from './average-linkage.js';
import { explain } from './by-design.js';
import { marksWithin } from './group-marks.js';
import { toPair } from './pair-reasons.js';
import type { PairScorer } from './pair-scorer.js';
import { SiblingDiscount, type TableLink } from './sibling-discount.js';
import type { IndexedTable, TableClass } from './table-classes.js';
import { pairsWithin } from './table-pairs.js';

export interface ClusteringInput {
  classes: TableClass[];
  scorer: PairScorer;
  threshold: number;
  yieldIfDue: YieldIfDue;
}

/** Groups linked tables into clusters, which are ordered by their first members. */
export async function formClusters(links: TableLink[], input: ClusteringInput): Promise<Cluster[]> {
  const { classes, scorer, threshold, yieldIfDue } = input;

  const bestFirst = await discounted(links, yieldIfDue);
  const groups = await clusterClasses(bestFirst, threshold, yieldIfDue);

  const groupOf = ({ tableClass }: IndexedTable): TableClass => groups.rootOf(tableClass);
  const inside = bestFirst.filter(
    ({ a, b, score }) => reaches(score, threshold) && groupOf(a) === groupOf(b),
  );
  const linksByGroup = groupBy(inside, ({ a }) => groupOf(a));

  const linked = new Set(inside.flatMap(({ a, b }) => [a.tableClass, b.tableClass]));
  const grouped = classes.filter((each) => each.members.length > 1 || linked.has(each));
  const classesByGroup = groupBy(grouped, (each) => groups.rootOf(each));

  const clusters: Cluster[] = [];

  await forEach([...classesByGroup], yieldIfDue, ([root, joined]) => {
    const tables = joined.flatMap((each) => each.members).sort((a, b) => a.id - b.id);
    const members = withoutNested(tables);

    if (members.length > 1) clusters.push(toCluster(members, linksByGroup.get(root) ?? [], scorer));
  });

  return clusters;
}

async function discounted(links: TableLink[], yieldIfDue: YieldIfDue): Promise<TableLink[]> {
  const siblings = new SiblingDiscount();
  const lowered: TableLink[] = [];

  await forEach(links, yieldIfDue, (link) => siblings.add(link));
  await forEach(links, yieldIfDue, (link) => {
    lowered.push({ ...link, score: link.score * siblings.discount(link) });
  });

  return lowered.sort((x, y) => y.score - x.score || x.a.id - y.a.id || x.b.id - y.b.id);
}

function toCluster(members: IndexedTable[], links: TableLink[], scorer: PairScorer): Cluster {
  return {
    members: members.map(({ table }) => table),
    label: ({ name }) => titleCase(splitTableName(name.table).subject.join(' ')),
    marksWithin: (ownMarks) => marksWithin(members, ownMarks),
    pairs: () => pairsOf(members, links, scorer),

    explain(bestFirst) {
      const byTable = new Map(members.map((member) => [member.table, member]));
      const ranked = bestFirst.flatMap((table) => byTable.get(table) ?? []);

      return explain(ranked, scorer);
    },
  };
}

function pairsOf(members: IndexedTable[], links: TableLink[], scorer: PairScorer): DuplicatePair[] {
  const isMember = new Set(members);
  const isWhole = members.length <= LARGEST_WHOLE_GROUP;

  const pairs = links
    .filter(({ a, b }) => isMember.has(a) && isMember.has(b))
    .map(({ a, b, score }) => toPair(scorer.compare(a, b), score));

  for (const alike of groupBy(members, ({ tableClass }) => tableClass).values()) {
    for (const [a, b] of pairsWithin(alike, isWhole)) pairs.push(toPair(scorer.compare(a, b)));
  }

  return pairs;
}
