import { getRun } from '../../engine/runs.js';
import { searchable, withoutInstance } from '../../model/names.js';
import type { KeyRange } from '../../model/reads.js';
import type { Source } from '../../sources/source.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { recordsOf } from './store/records.js';

/** Each shard of lineage scans the source's events, so more would make the cost grow with the square. */
const MOST_SHARDS = 16;

/** Ranges that together cover every key, with about as many of the map's tables in each. */
export async function rangesOfKeys(view: View): Promise<KeyRange[]> {
  return rangesBetween(await evenlySpacedKeys(view));
}

/** The same for one source's tables, by the names that the source has for them. */
export async function rangesOfNames(view: View, source: Source): Promise<KeyRange[]> {
  const keys = await evenlySpacedKeys(view, source.id);
  const names = keys.map((key) => searchable(withoutInstance(key, source.reads.filters.instance)));

  return rangesBetween(names);
}

/** Engines differ in how they sort and fold other alphabets, so a boundary ends before such a letter. */
function rangesBetween(names: string[]): KeyRange[] {
  const starts = sortedUnique(['', ...names.map((name) => name.replace(/[^ -~].*/s, ''))]);

  return starts.map((from, index) => ({ from, before: starts[index + 1] }));
}

/** How many shards the work on all of the map's tables takes. */
export async function countShards(view: View): Promise<number> {
  return (await evenlySpacedKeys(view)).length + 1;
}

async function evenlySpacedKeys(view: View, source?: string): Promise<string[]> {
  const { tablesPerShard = Number.POSITIVE_INFINITY } = (await getRun(view)).plan;
  const tables = recordsOf(view, 'tables').where((row) => row.and({ source }));

  const { count } = await tables
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();

  const shards = Math.min(Math.ceil(count / tablesPerShard), MOST_SHARDS);
  const next = tables
    .select('key')
    .orderBy('key')
    .limit(1)
    .offset(Math.floor(count / shards));
  const keys: string[] = [];

  while (keys.length < shards - 1)
    keys.push((await next.where('key', '>=', keys.at(-1) ?? '').executeTakeFirst())?.key ?? '');

  return keys;
}
