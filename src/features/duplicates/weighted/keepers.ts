import { groupBy } from '../../../model/collections.js';
import { isViewType } from '../../../model/inventory.js';
import { isDate } from '../naming/table-name.js';
import type { Explanation } from '../scorer.js';
import type { TableFacts } from '../table-facts.js';
import type { TableSignals } from './kinds.js';

/**
 * Names the table to keep in place of each stray: a wanted one in its own schema, or else the gold
 * standard. A shard is a copy only of one with its own date, so the best of a date has no keeper.
 */
export function keepersFor(
  strays: TableSignals[],
  wanted: TableSignals[],
  byDesign: Explanation['byDesign'],
): Map<TableFacts, TableFacts> {
  const keepers = new Map<TableFacts, TableFacts>();

  const [gold] = wanted;
  if (gold === undefined || strays.length === 0) return keepers;

  const isShard = (serial: string | null): boolean =>
    byDesign.get(gold.table) === 'shards'
      ? serial !== null
      : isDate(gold.standing.serial) && isDate(serial);

  const bySerial = groupBy([...wanted, ...strays], ({ standing }) => standing.serial);
  const byPlace = groupBy(
    wanted.filter((each) => each === gold || canStandIn(each)),
    ({ standing }) => standing.place,
  );

  for (const { table, standing } of strays) {
    const keeper = isShard(standing.serial)
      ? bySerial.get(standing.serial)?.[0]
      : (byPlace.get(standing.place)?.[0] ?? gold);

    if (keeper && keeper.table !== table) keepers.set(table, keeper.table);
  }

  return keepers;
}

function canStandIn({ table, standing }: TableSignals): boolean {
  const isPlain = standing.mark === null && standing.serial === null;

  return isPlain && table.status !== 'deprecated' && !isViewType(table.type);
}
