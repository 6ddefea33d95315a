import { groupBy } from '../../../model/collections.js';
import type { DuplicatePair } from '../../../model/duplicates.js';
import { titleCase } from '../naming/words.js';
import type { Merits } from '../ranking.js';
import { assignRoles } from '../roles/assign-roles.js';
import { Families } from '../roles/families.js';
import { findLikelyOriginals } from '../roles/likely-originals.js';
import { meritsAmong } from '../roles/merits.js';
import { markPersonalSchemas } from '../roles/personal-schemas.js';
import type { Estate } from '../roles/role.js';
import { ShallowClones } from '../roles/shallow-clones.js';
import { traceCopies } from '../roles/traced-copies.js';
import { type Cluster, type Explanation, LARGEST_WHOLE_GROUP, reaches } from '../scorer.js';
import type { LoadedTables, TableFacts } from '../table-facts.js';
import { forEach, type YieldIfDue } from '../yielding.js';
import { withoutNested } from './aliases.js';
import { clusterClasses } from './average-linkage.js';
import { toPair } from './pair-reasons.js';
import type { PairScorer } from './pair-scorer.js';
import { SiblingDiscount, type TableLink } from './sibling-discount.js';
import type { IndexedTable } from './table-classes.js';
import { pairsWithin } from './table-pairs.js';

export interface ClusteringInput extends Omit<LoadedTables, 'tables'> {
  tables: IndexedTable[];
  scorer: PairScorer;
  threshold: number;
  yieldIfDue: YieldIfDue;
}

/**
 * Groups linked tables into clusters, which are ordered by their first members. A copy joins the
 * cluster of its original, however little they are alike.
 */
export async function formClusters(links: TableLink[], input: ClusteringInput): Promise<Cluster[]> {
  const { tables, columns, now, scorer, threshold, yieldIfDue } = input;

  const bestFirst = await discounted(links, yieldIfDue);
  const classes = await clusterClasses(bestFirst, threshold, yieldIfDue);
  const alikeOf = ({ tableClass }: IndexedTable): number => classes.rootOf(tableClass).id;

  const families = new Families(tables, alikeOf);
  await yieldIfDue();

  // All that follows asks what is a sandbox, so this comes first.
  markPersonalSchemas(tables, families);
  await yieldIfDue();

  const traced = traceCopies(tables, { columns, families, now });
  const shallowClones = new ShallowClones(tables, alikeOf);
  await yieldIfDue();

  const likely = findLikelyOriginals(
    tables.filter((table) => !traced.has(table)),
    alikeOf,
  );

  const groupOf = (table: IndexedTable): number => {
    const original = traced.get(table)?.original ?? likely.get(table);

    return original ? groupOf(original) : alikeOf(table);
  };

  const linksByGroup = groupBy(
    bestFirst.filter(({ a, b, score }) => reaches(score, threshold) && groupOf(a) === groupOf(b)),
    ({ a }) => groupOf(a),
  );

  const estate = { columns, scorer, families, shallowClones, traced, likely };
  const clusters: Cluster[] = [];

  await forEach([...groupBy(tables, groupOf)], yieldIfDue, ([group, grouped]) => {
    const members = grouped.length > 1 ? withoutNested(grouped) : [];

    if (members.length > 1)
      clusters.push(new WeightedCluster(members, linksByGroup.get(group) ?? [], estate));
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

/** A class, since closures for every cluster of a large estate would take hundreds of megabytes. */
class WeightedCluster implements Cluster {
  readonly #members: IndexedTable[];
  readonly #links: TableLink[];
  readonly #estate: Estate;

  constructor(members: IndexedTable[], links: TableLink[], estate: Estate) {
    this.#members = members;
    this.#links = links;
    this.#estate = estate;
  }

  get members(): TableFacts[] {
    return this.#members.map(({ table }) => table);
  }

  label(gold: TableFacts): string {
    const member = this.#members.find(({ table }) => table === gold);

    return titleCase(member?.parsed.subject.join(' ') ?? '');
  }

  merits(): Merits[] {
    return meritsAmong(this.#members, this.#estate);
  }

  pairs(): DuplicatePair[] {
    return pairsOf(this.#members, this.#links, this.#estate);
  }

  explain(bestFirst: TableFacts[]): Explanation {
    const byTable = new Map(this.#members.map((member) => [member.table, member]));
    const ranked = bestFirst.flatMap((table) => byTable.get(table) ?? []);

    return assignRoles(ranked, this.#estate);
  }
}

function pairsOf(members: IndexedTable[], links: TableLink[], estate: Estate): DuplicatePair[] {
  const { scorer, traced, likely } = estate;
  const isMember = new Set(members);
  const isWhole = members.length <= LARGEST_WHOLE_GROUP;

  const pairs = links
    .filter(({ a, b }) => isMember.has(a) && isMember.has(b))
    .map(({ a, b, score }) => toPair(scorer.compare(a, b), score));

  for (const alike of groupBy(members, ({ tableClass }) => tableClass).values()) {
    for (const [a, b] of pairsWithin(alike, isWhole)) pairs.push(toPair(scorer.compare(a, b)));
  }

  // A copy that the scorer did not put here still needs a pair, to show how the two compare.
  const paired = new Set(pairs.flatMap(({ table_a, table_b }) => [table_a, table_b]));

  for (const copy of members) {
    const source = traced.get(copy)?.keeper ?? likely.get(copy);
    if (!source || !isMember.has(source)) continue;

    if (!paired.has(copy.table.fullName) || !paired.has(source.table.fullName))
      pairs.push(toPair(scorer.compare(source, copy)));
  }

  return pairs;
}
