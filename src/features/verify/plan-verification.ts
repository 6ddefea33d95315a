import { sumBy } from 'es-toolkit/math';
import { listSources } from '../../engine/source-records.js';
import { isViewType } from '../../model/table-types.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { formatBytes, listed } from '../../text/phrases.js';
import { readSizes } from '../inventory/sizes.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import { namedPairs, type PairToVerify, uncheckedPairs } from './choose-pairs.js';
import { toRowCheck } from './judge-counts.js';
import type { RowCheck } from './row-checks.js';
import { keysOf } from './row-checks.js';
import type { EstimatedPair, VerifyEstimate } from './verify-reports.js';

export interface VerifyOptions {
  /** By default, the entries of the plan that have no valid result. */
  tables?: string[] | undefined;
  /** In bytes. */
  budget?: number | undefined;
}

export interface PlannedPair extends PairToVerify, EstimatedPair {
  /** The source that can query both tables. */
  source: string | null;
  /** What it takes from the budget. */
  charge: number;
  /** The bytes of whichever of its tables have a known size. */
  knownBytes: number;
}

export interface VerificationPlan {
  pairs: PlannedPair[];
  budget: number;
  /** Why nothing can be compared at all. */
  problem: string | null;
}

const DEFAULT_BUDGET = 100 * 2 ** 30;

/** A table of unknown size counts as this much, or as the other of its pair if that is larger. */
export const ASSUMED_BYTES = 10 * 2 ** 30;

export const NO_WAREHOUSE =
  'Rows are compared in a SQL warehouse, and no source has one. Give a unity-catalog source a warehouse_id, and harvest it.';

/** Reads only the store. Pairs are taken in order, and one that does not fit makes way for smaller ones. */
export async function planVerification(
  view: View,
  readCleanupPlan: () => Promise<{ copies: PairToVerify[] }>,
  { tables: names, budget = DEFAULT_BUDGET }: VerifyOptions,
): Promise<VerificationPlan> {
  const chosen = names
    ? await namedPairs(view, names)
    : await uncheckedPairs(view, (await readCleanupPlan()).copies);
  const able = (await listSources(view)).flatMap(({ id, comparesRows }) =>
    comparesRows ? id : [],
  );

  const pairs: PlannedPair[] = [];
  let left = budget;

  for (const batch of batchesOf(chosen)) {
    const tables = await readTables(view, batch.flatMap(keysOf));
    const sizes = await readSizes(view, tables);

    for (const pair of batch) {
      const route = routeFor(pair, tables, able);
      const cost = costOf(keysOf(pair).map((key) => sizes.get(key)));

      const fits = cost.charge <= left;
      if (route.source !== null && fits) left -= cost.charge;

      const action = route.source === null ? 'cannot compare' : fits ? 'compare' : 'over budget';
      pairs.push({ ...pair, ...route, ...cost, action });
    }

    await takeTurn();
  }

  return { pairs, budget, problem: able.length === 0 ? NO_WAREHOUSE : null };
}

export function toEstimate({ pairs, budget, problem }: VerificationPlan): VerifyEstimate {
  const compared = pairs.filter(({ action }) => action === 'compare');

  return {
    pairs: pairs.map(({ table, keeper, bytes, action, reason }) => ({
      table,
      keeper,
      bytes,
      action,
      reason,
    })),
    to_compare: compared.length,
    bytes: sumBy(compared, ({ knownBytes }) => knownBytes),
    unknown_sizes: compared.filter(({ bytes }) => bytes === null).length,
    over_budget: pairs.filter(({ action }) => action === 'over budget').length,
    budget,
    problem,
  };
}

/** Null for a pair that is to be scanned. */
export function resultWithoutScan(pair: PlannedPair, budget: number): RowCheck | null {
  if (pair.action === 'compare') return null;

  const problem =
    pair.reason ??
    `With its keeper it counts as ${formatBytes(pair.charge)}, which is more than was left of the budget of ${formatBytes(budget)}.`;

  return toRowCheck(pair, { problem }, Date.now());
}

function costOf(
  sizes: (number | undefined)[],
): Pick<PlannedPair, 'bytes' | 'knownBytes' | 'charge'> {
  const knownBytes = sumBy(sizes, (size) => size ?? 0);

  return {
    bytes: sizes.includes(undefined) ? null : knownBytes,
    knownBytes,
    charge: sumBy(sizes, (size) => size ?? Math.max(knownBytes, ASSUMED_BYTES)),
  };
}

function routeFor(
  pair: PairToVerify,
  tables: Map<string, ReportedTable>,
  able: string[],
): Pick<PlannedPair, 'source' | 'reason'> {
  let sources = able;

  for (const name of [pair.table, pair.keeper]) {
    const table = tables.get(name.toLowerCase());
    const reason = whyOutOfReach(name, table, able);
    if (reason) return { source: null, reason };

    sources = sources.filter((id) => table?.sources.includes(id));
  }

  const [source = null] = sources;

  return { source, reason: source === null ? 'No one SQL warehouse reaches both tables.' : null };
}

function whyOutOfReach(
  name: string,
  table: ReportedTable | undefined,
  able: string[],
): string | undefined {
  if (table === undefined) return `${name} is no longer in the map.`;
  if (!table.sources.some((id) => able.includes(id)))
    return `${name} was read from ${listed(table.sources)}, with no SQL warehouse to compare rows in.`;

  return isViewType(table.type)
    ? `${name} is a view, which may filter or mask what it shows.`
    : undefined;
}
