import { groupBy } from '../../../model/collections.js';
import type { DesignTag } from '../../../model/duplicates.js';
import { isViewType } from '../../../model/inventory.js';
import type { TableSignals } from './kinds.js';
import type { Judge } from './score.js';

/** The second table is like the first on purpose. */
export type Tie = readonly [TableSignals, TableSignals, DesignTag];

/** The surest kinds of tie come first. */
export function* findTies(bestFirst: TableSignals[], judge: Judge): Generator<Tie> {
  for (const find of [shardTies, lineageTies, viewTies, twinTies, tierTies]) {
    yield* find(bestFirst, judge);
  }
}

function* shardTies(members: TableSignals[]): Generator<Tie> {
  const shards = members.filter(({ standing }) => standing.serial !== null && !standing.mark);

  for (const namesakes of setsOf(shards, ({ name }) => name)) {
    // The same date twice means two runs of shards, one in each schema.
    const serials = new Set(namesakes.map(({ standing }) => standing.serial));
    const isOneRun = serials.size === namesakes.length;

    for (const run of setsOf(namesakes, ({ standing }) => isOneRun || standing.place)) {
      yield* toFirst(run, 'shards');
    }
  }
}

/** Backups and scratch copies are made by statements too, so an edge does not excuse them. */
function* lineageTies(members: TableSignals[], judge: Judge): Generator<Tie> {
  if (!members.some(({ table }) => table.hasLineage)) return;

  const byKey = new Map(members.map((member) => [member.table.key, member]));

  for (const target of members) {
    for (const key of target.table.parents.keys()) {
      const source = byKey.get(key);
      if (source === undefined) continue;

      if (isViewType(target.table.type) && showsPartOf(target, source, judge)) {
        yield [source, target, 'governance_view'];
      } else if (isStage(source, target)) {
        yield [source, target, 'pipeline_stage'];
      }
    }
  }
}

/** Where lineage does not say what a view reads, it is taken for a view of the best table. */
function* viewTies(members: TableSignals[], judge: Judge): Generator<Tie> {
  const best = members.find(({ table }) => !isViewType(table.type));

  for (const view of members) {
    const isUntraced = view.table.type === 'VIEW' && view.table.parents.size === 0;

    if (best && isUntraced && showsPartOf(view, best, judge)) yield [best, view, 'governance_view'];
  }
}

/** One table for each environment. A catalog called only `dev` can be the twin of any. */
function* twinTies(members: TableSignals[]): Generator<Tie> {
  const catalogOf = ({ standing }: TableSignals): string => standing.place.neutral.catalog;

  for (const inSchema of setsOf(members, ({ standing }) => standing.place.neutral.schema)) {
    for (const namesakes of setsOf(inSchema, ({ table }) => table.name.table.toLowerCase())) {
      const best = namesakes.map(catalogOf).find(Boolean);

      for (const twins of setsOf(namesakes, (table) => catalogOf(table) || best)) {
        yield* toFirst(
          oneOfEach(twins, ({ standing }) => standing.place.environment),
          'environment_copy',
        );
      }
    }
  }
}

/** One table for each medallion tier. */
function* tierTies(members: TableSignals[]): Generator<Tie> {
  const tiered = members.filter(({ standing: { place } }) => place.tier && !place.mark);
  const pipelineOf = ({ standing }: TableSignals): string =>
    `${standing.place.environment} ${standing.mark}`;

  for (const tables of setsOf(tiered, pipelineOf)) {
    yield* toFirst(
      oneOfEach(tables, ({ standing }) => standing.place.tier),
      'pipeline_stage',
    );
  }
}

/** A mark that a name keeps from one schema to the next is part of it, as in `test_results`. */
function isStage({ standing: from, name }: TableSignals, target: TableSignals): boolean {
  const to = target.standing;

  const isSnapshot = to.serial !== null && target.name === name;
  if (isSnapshot || to.place.mark !== null || from.place.mark === 'backup') return false;

  const keepsMark = from.mark === to.mark && from.place !== to.place;

  return keepsMark || (to.mark === null && from.mark !== 'backup');
}

function showsPartOf(view: TableSignals, table: TableSignals, judge: Judge): boolean {
  const { identical, matches } = judge.compare(view, table).columns;

  return identical + matches.length === view.kind.shape.terms.length;
}

/** The sets of two or more that have a key in common. */
function setsOf(
  members: TableSignals[],
  keyOf: (member: TableSignals) => unknown,
): TableSignals[][] {
  const [first] = members;
  if (first === undefined || members.length < 2) return [];

  const key = keyOf(first);
  if (members.every((member) => keyOf(member) === key)) return [members];

  return [...groupBy(members, keyOf).values()].filter((set) => set.length > 1);
}

function oneOfEach(
  bestFirst: TableSignals[],
  keyOf: (member: TableSignals) => unknown,
): TableSignals[] {
  const seen = new Set<unknown>();

  return bestFirst.filter((member) => seen.size < seen.add(keyOf(member)).size);
}

function toFirst([first, ...others]: TableSignals[], tag: DesignTag): Tie[] {
  return first ? others.map((other) => [first, other, tag]) : [];
}
