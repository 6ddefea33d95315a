import type {
  DuplicateGroup,
  DuplicatePair,
  DuplicateSettings,
  ScorerName,
} from '../model/duplicates.js';
import { parseTableName, type TableName } from '../model/names.js';
import type { Cursor, Page } from '../model/source.js';
import { sortedUnique } from '../model/text.js';
import { hasAnyConsumer } from '../store/activity.js';
import type { View } from '../store/schema.js';
import { listTables } from '../store/tables.js';
import { classicScorer } from './classic/classic-scorer.js';
import type { GroupIds } from './group-ids.js';
import { type Cluster, clusterPairs } from './grouping.js';
import { roundTo } from './measures.js';
import { loadProfiles, type Profile } from './profile.js';
import { rank } from './ranking.js';
import type { CandidateSet, Scorer } from './scorer.js';

const SCORER_FACTORIES: Record<ScorerName, (settings: DuplicateSettings) => Scorer> = {
  classic: classicScorer,
};

const TABLES_PER_PAGE = 2000;

export interface Search {
  view: View;
  settings: DuplicateSettings;
  ids: GroupIds;
  /** Called often, so that whoever runs the search can let other work in, or stop it. */
  breathe(): Promise<void>;
}

/** Finds the groups a page at a time. Only one page's tables have their columns in memory. */
export async function* findDuplicates(
  search: Search,
  after?: Cursor,
): AsyncGenerator<Page<DuplicateGroup>> {
  const { view, settings, ids, breathe } = search;
  const scorer = SCORER_FACTORIES[settings.scorer](settings);

  const { sets, notes } = await scorer.findCandidates(tableNames(search));
  const knowsConsumers = await hasAnyConsumer(view);

  if (after === undefined) yield { items: [], cursor: [''], notes };

  for (const page of paginate(sets.filter(({ id }) => id > (after?.[0] ?? '')))) {
    const profiles = await loadProfiles(
      view,
      page.flatMap((set) => set.keys),
      breathe,
    );
    const items: DuplicateGroup[] = [];

    for (const { keys } of page) {
      const tables = keys.flatMap((key) => profiles.get(key) ?? []);

      for (const cluster of clusterPairs(await pairsAmong(tables, scorer, breathe))) {
        const members = cluster.tables.flatMap((name) => profiles.get(name.toLowerCase()) ?? []);

        items.push({
          group_id: ids.assign(cluster.tables),
          ...describe(cluster, members, scorer, knowsConsumers),
        });
      }
    }

    yield { items, cursor: [page.at(-1)?.id ?? ''] };
  }
}

async function* tableNames({ view, breathe }: Search): AsyncGenerator<TableName[]> {
  for await (const page of listTables(view)) {
    yield page.flatMap(({ fullName }) => parseTableName(fullName) ?? []);
    await breathe();
  }
}

function* paginate(sets: CandidateSet[]): Generator<CandidateSet[]> {
  let page: CandidateSet[] = [];
  let tables = 0;

  for (const set of sets) {
    page.push(set);
    tables += set.keys.length;
    if (tables < TABLES_PER_PAGE) continue;

    yield page;
    page = [];
    tables = 0;
  }

  if (page.length > 0) yield page;
}

async function pairsAmong(
  tables: Profile[],
  scorer: Scorer,
  breathe: Search['breathe'],
): Promise<DuplicatePair[]> {
  const batches: DuplicatePair[][] = [];

  for (const batch of scorer.scorePairs(tables)) {
    batches.push(batch);
    await breathe();
  }

  return batches.flat();
}

function describe(
  cluster: Cluster,
  members: Profile[],
  scorer: Scorer,
  knowsConsumers: boolean,
): Omit<DuplicateGroup, 'group_id'> {
  const { gold, scores } = rank(members);

  const unread = members.filter(
    ({ identity, consumers }) => identity !== gold.identity && consumers === 0,
  );
  const coverage = members.filter((member) => member.hasLineage).length / members.length;

  return {
    label: scorer.label(members),
    tables: cluster.tables,
    pairs: cluster.pairs,
    pairs_truncated: cluster.isTruncated,
    gold_standard: gold.fullName,
    gold_scores: scores,
    tags: scorer.tags(members),
    table_types: sortedUnique(members.map((member) => member.type)),
    owners: sortedUnique(members.flatMap((member) => member.owner ?? [])),
    dead_duplicates: knowsConsumers ? unread.map((member) => member.fullName) : [],
    lineage_info: coverage > 0 ? { lineage_coverage: roundTo(coverage, 2) } : {},
  };
}
