import { uniqBy } from 'es-toolkit/array';
import { groupBy } from '../../../model/collections.js';
import type { DesignTag } from '../../../model/duplicates.js';
import { isViewType } from '../../../model/inventory.js';
import type { PairScorer } from './pair-scorer.js';
import type { IndexedTable } from './table-classes.js';

/** Records that the second table resembles the first by design, and why. */
export type DesignRelation = readonly [IndexedTable, IndexedTable, DesignTag];

/** Yields the most reliable kinds of relation first. */
export function* findDesignRelations(
  bestFirst: IndexedTable[],
  scorer: PairScorer,
): Generator<DesignRelation> {
  yield* shardRelations(bestFirst);
  yield* lineageRelations(bestFirst, scorer);
  yield* viewRelations(bestFirst, scorer);
  yield* environmentRelations(bestFirst);
  yield* tierRelations(bestFirst);
}

function* shardRelations(members: IndexedTable[]): Generator<DesignRelation> {
  const shards = members.filter(({ parsed }) => parsed.serial !== null && !parsed.mark);

  for (const sameName of setsOf(shards, ({ name }) => name)) {
    // If a date repeats, each schema has a series of its own.
    const serials = new Set(sameName.map(({ parsed }) => parsed.serial));
    const isOneSeries = serials.size === sameName.length;

    for (const series of setsOf(sameName, ({ parsed }) => isOneSeries || parsed.schema)) {
      yield* toFirst(series, 'shards');
    }
  }
}

/** Backups and scratch copies have lineage too, so an edge alone does not make a pipeline stage. */
function* lineageRelations(members: IndexedTable[], scorer: PairScorer): Generator<DesignRelation> {
  if (!members.some(({ table }) => table.hasLineage)) return;

  const byKey = new Map(members.map((member) => [member.table.key, member]));

  for (const target of members) {
    for (const key of target.table.parents.keys()) {
      const source = byKey.get(key);
      if (source === undefined) continue;

      if (isViewType(target.table.type) && showsPartOf(target, source, scorer)) {
        yield [source, target, 'governance_view'];
      } else if (isStage(source, target)) {
        yield [source, target, 'pipeline_stage'];
      }
    }
  }
}

/** A view without lineage is assumed to read the best table. */
function* viewRelations(members: IndexedTable[], scorer: PairScorer): Generator<DesignRelation> {
  const best = members.find(({ table }) => !isViewType(table.type));

  for (const view of members) {
    const isUntraced = view.table.type === 'VIEW' && view.table.parents.size === 0;

    if (best && isUntraced && showsPartOf(view, best, scorer))
      yield [best, view, 'governance_view'];
  }
}

/** Relates one table from each environment. A catalog named just `dev` matches any catalog. */
function* environmentRelations(members: IndexedTable[]): Generator<DesignRelation> {
  const catalogOf = ({ parsed }: IndexedTable): string => parsed.schema.withoutEnvironment.catalog;

  for (const inSchema of setsOf(members, ({ parsed }) => parsed.schema.withoutEnvironment.schema)) {
    for (const sameName of setsOf(inSchema, ({ table }) => table.name.table.toLowerCase())) {
      const best = sameName.map(catalogOf).find(Boolean);

      for (const twins of setsOf(sameName, (table) => catalogOf(table) || best)) {
        yield* toFirst(
          uniqBy(twins, ({ parsed }) => parsed.schema.environment),
          'environment_copy',
        );
      }
    }
  }
}

/** Relates one table from each medallion tier. */
function* tierRelations(members: IndexedTable[]): Generator<DesignRelation> {
  const tiered = members.filter(({ parsed: { schema } }) => schema.tier && !schema.mark);
  const pipelineOf = ({ parsed }: IndexedTable): string =>
    `${parsed.schema.environment} ${parsed.mark}`;

  for (const tables of setsOf(tiered, pipelineOf)) {
    yield* toFirst(
      uniqBy(tables, ({ parsed }) => parsed.schema.tier),
      'pipeline_stage',
    );
  }
}

/** A mark that both names have, in different schemas, is part of the name: `test_results`. */
function isStage({ parsed: from, name }: IndexedTable, target: IndexedTable): boolean {
  const to = target.parsed;

  const isSnapshot = to.serial !== null && target.name === name;
  if (isSnapshot || to.schema.mark !== null || from.schema.mark === 'backup') return false;

  const keepsMark = from.mark === to.mark && from.schema !== to.schema;

  return keepsMark || (to.mark === null && from.mark !== 'backup');
}

function showsPartOf(view: IndexedTable, table: IndexedTable, scorer: PairScorer): boolean {
  const { identical, matches } = scorer.compare(view, table).columns;

  return identical + matches.length === view.columnSet.terms.length;
}

/** Groups members by a key, and keeps the groups of two or more. */
function setsOf(
  members: IndexedTable[],
  keyOf: (member: IndexedTable) => unknown,
): IndexedTable[][] {
  const [first] = members;
  if (first === undefined || members.length < 2) return [];

  const key = keyOf(first);
  if (members.every((member) => keyOf(member) === key)) return [members];

  return [...groupBy(members, keyOf).values()].filter((set) => set.length > 1);
}

function toFirst([first, ...others]: IndexedTable[], tag: DesignTag): DesignRelation[] {
  return first ? others.map((other) => [first, other, tag]) : [];
}
