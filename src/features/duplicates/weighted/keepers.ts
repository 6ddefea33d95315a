import { groupBy } from '../../../model/collections.js';
import { isViewType } from '../../../model/inventory.js';
import { isDate } from '../naming/table-name.js';
import type { Explanation } from '../scorer.js';
import type { TableFacts } from '../table-facts.js';
import type { IndexedTable } from './table-classes.js';

/**
 * Chooses the table to keep instead of each unrelated member: a wanted table in the same schema, or
 * else the gold standard. For a dated table such as `events_20260101`, the keeper is the best table
 * with the same date, which itself gets no keeper.
 */
export function keepersFor(
  unrelated: IndexedTable[],
  wanted: IndexedTable[],
  byDesign: Explanation['byDesign'],
): Map<TableFacts, TableFacts> {
  const keepers = new Map<TableFacts, TableFacts>();

  const [gold] = wanted;
  if (gold === undefined || unrelated.length === 0) return keepers;

  const isShard = (serial: string | null): boolean =>
    byDesign.get(gold.table) === 'shards'
      ? serial !== null
      : isDate(gold.parsed.serial) && isDate(serial);

  const bySerial = groupBy([...wanted, ...unrelated], ({ parsed }) => parsed.serial);
  const bySchema = groupBy(
    wanted.filter((each) => each === gold || canBeKeeper(each)),
    ({ parsed }) => parsed.schema,
  );

  for (const { table, parsed } of unrelated) {
    const keeper = isShard(parsed.serial)
      ? bySerial.get(parsed.serial)?.[0]
      : (bySchema.get(parsed.schema)?.[0] ?? gold);

    if (keeper && keeper.table !== table) keepers.set(table, keeper.table);
  }

  return keepers;
}

function canBeKeeper({ table, parsed }: IndexedTable): boolean {
  const isPlain = parsed.mark === null && parsed.serial === null;

  return isPlain && table.status !== 'deprecated' && !isViewType(table.type);
}
