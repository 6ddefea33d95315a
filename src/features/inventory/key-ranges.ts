import { sql } from 'kysely';
import { getRun } from '../../engine/runs.js';
import { Spool } from '../../engine/spool.js';
import type { Step } from '../../engine/step.js';
import { searchable, withoutInstance } from '../../model/names.js';
import type { KeyRange } from '../../model/reads.js';
import type { Source } from '../../sources/source.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { recordsOf } from './store/records.js';

/** Each shard of lineage scans the source's events, so more would make the cost grow with the square. */
const MOST_SHARDS = 16;

/** By source. Finding them takes a scan of every table, which each shard would otherwise repeat. */
const BOUNDARIES = new Spool<string[]>('shard boundaries');

/** Ranges that together cover every key, with about as many of the map's tables in each. */
export async function rangesOfKeys(step: Step): Promise<KeyRange[]> {
  return rangesBetween(await boundariesOf(step));
}

/** The same for one source's tables, by the names that the source has for them. */
export async function rangesOfNames(step: Step, source: Source): Promise<KeyRange[]> {
  const keys = await boundariesOf(step, source.id);
  const names = keys.map((key) => searchable(withoutInstance(key, source.reads.filters.instance)));

  return rangesBetween(names);
}

/** Engines differ in how they sort and fold other alphabets, so a boundary ends before such a letter. */
function rangesBetween(names: string[]): KeyRange[] {
  const starts = sortedUnique(['', ...names.map((name) => name.replace(/[^ -~].*/s, ''))]);

  return starts.map((from, index) => ({ from, before: starts[index + 1] }));
}

async function boundariesOf(step: Step, source?: string): Promise<string[]> {
  const name = source ?? '';
  const known = (await BOUNDARIES.read(step.view, [name])).get(name);
  if (known) return known;

  const keys = await evenlySpacedKeys(step.view, source);

  await step.prepare((transaction) => BOUNDARIES.put(transaction, new Map([[name, keys]])));

  return keys;
}

async function evenlySpacedKeys(view: View, source?: string): Promise<string[]> {
  const { tablesPerShard = Number.POSITIVE_INFINITY } = (await getRun(view)).plan;
  const tables = recordsOf(view, 'tables').where((row) => row.and({ source }));

  const { count } = await tables
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();

  const shards = Math.min(Math.ceil(count / tablesPerShard), MOST_SHARDS);
  if (shards < 2) return [];

  const size = Math.floor(count / shards);
  const places = Array.from({ length: shards - 1 }, (_, index) => (index + 1) * size + 1);
  const numbered = tables.select([
    'key',
    sql<number>`row_number() over (order by key)`.as('place'),
  ]);

  const rows = await view.db
    .selectFrom(numbered.as('numbered'))
    .select('key')
    .where('place', 'in', places)
    .execute();

  return rows.map(({ key }) => key);
}
