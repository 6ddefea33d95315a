import { createFilter } from '../model/filters.js';
import { CATALOG_KINDS } from '../model/inventory.js';
import { parseTableName } from '../model/names.js';
import { counted, formatCount } from '../model/text.js';
import { cureForHiddenCatalog } from '../sources/sources.js';
import { type Checkpoint, listCheckpoints } from '../store/checkpoints.js';
import { inventoryOf, readEarlierTables } from '../store/inventory.js';
import type { View } from '../store/schema.js';
import { closeScopes, putScopes, type ScopeOutcome } from '../store/scopes.js';
import { closeAll, closeUnseen, undo } from '../store/versions.js';
import type { Bearings } from './bearings.js';
import { inventoryShard } from './read-inventory.js';
import { problemWith } from './reads.js';

export interface CatalogCase {
  catalog: string;
  /** Whether the source shows it now, showed it only before, or has never shown it. */
  listing: 'listed' | 'vanished' | 'never';
  /** The config's `catalogs` asks for it by name. */
  isNamed: boolean;
}

/** Decides, for one catalog, which of this run's changes stand and what is removed. */
export async function settleCatalog(
  view: View,
  bearings: Bearings,
  found: CatalogCase,
): Promise<void> {
  const { source } = bearings;
  const { catalog } = found;

  if (found.listing !== 'listed') return settleUnlisted(view, bearings, found);

  const reads = await listCheckpoints(view, inventoryShard(source.id, catalog));
  const denial = problemWith(reads, 'tables');

  if (denial !== undefined) {
    return holdBack(
      view,
      bearings,
      catalog,
      `${denial} To read it, ${cureFor(bearings, catalog)}.`,
    );
  }

  const loss = hasRead(reads, 'tables') ? await suspiciousLoss(view, bearings, catalog) : undefined;
  if (loss !== undefined)
    return holdBack(view, bearings, catalog, `${loss} ${adviceOnLoss(bearings, catalog)}`);

  const outcomes: ScopeOutcome[] = [];

  for (const feature of CATALOG_KINDS.filter((kind) => hasRead(reads, kind))) {
    const partition = inventoryOf(source.id, feature, catalog);
    const reason = problemWith(reads, feature) ?? null;

    await (reason === null ? closeUnseen(view, partition) : undo(view, partition));
    outcomes.push({ catalog, feature, state: reason === null ? 'read' : 'unread', reason });
  }

  return putScopes(view, source.id, outcomes, bearings.run.startedAt);
}

async function settleUnlisted(
  view: View,
  bearings: Bearings,
  { catalog, listing, isNamed }: CatalogCase,
): Promise<void> {
  const { source } = bearings;
  const isWanted = createFilter(source.reads.filters)({ catalog }) === undefined;

  if (isWanted && listing === 'vanished' && isFailSafeOn(bearings)) {
    await holdBack(
      view,
      bearings,
      catalog,
      `The catalog is no longer listed. ${adviceOnLoss(bearings, catalog)}`,
    );
    return;
  }

  const scopes = CATALOG_KINDS.map((feature) => ({ catalog, feature }));

  await closeAll(view, inventoryOf(source.id, undefined, catalog));
  await closeScopes(view, source.id, scopes);

  if (isWanted && isNamed) {
    const advice = `Check its spelling, or ${cureFor(bearings, catalog)}.`;

    await markUnread(
      view,
      bearings,
      catalog,
      `The config names it, but the source does not list it. ${advice}`,
    );
  }
}

/** Unity Catalog hides what a reader may not see, so a lost grant looks just like a mass drop. */
async function suspiciousLoss(
  view: View,
  bearings: Bearings,
  catalog: string,
): Promise<string | undefined> {
  const { source } = bearings;
  if (!isFailSafeOn(bearings)) return undefined;

  // Tables that the config has since excluded are meant to go.
  const filter = createFilter(source.reads.filters);
  const earlier = (await readEarlierTables(view, source.id, catalog)).filter(
    ({ fullName, type }) => !filter(parseTableName(fullName) ?? { catalog }, type),
  );

  const lost = earlier.filter((table) => table.isLost).length;
  if (100 * lost <= source.failSafeThreshold * earlier.length) return undefined;

  return `The catalog no longer lists ${formatCount(lost)} of its ${counted(earlier.length, 'table')}, or their columns: more than fail_safe_threshold (${source.failSafeThreshold}%) allows.`;
}

async function holdBack(
  view: View,
  bearings: Bearings,
  catalog: string,
  reason: string,
): Promise<void> {
  for (const kind of CATALOG_KINDS) {
    await undo(view, inventoryOf(bearings.source.id, kind, catalog));
  }

  await markUnread(view, bearings, catalog, reason);
}

function markUnread(
  view: View,
  { source, run }: Bearings,
  catalog: string,
  reason: string,
): Promise<void> {
  return putScopes(
    view,
    source.id,
    [{ catalog, feature: 'tables', state: 'unread', reason }],
    run.startedAt,
  );
}

function hasRead(reads: Checkpoint[], kind: string): boolean {
  return reads.some(({ task }) => task.kind === kind);
}

function isFailSafeOn({ source, run }: Bearings): boolean {
  return !run.plan.acceptRemovals && source.failSafeThreshold < 100;
}

function adviceOnLoss(bearings: Bearings, catalog: string): string {
  return `If a grant was lost, ${cureFor(bearings, catalog)}. If the tables were dropped, run with --accept-removals.`;
}

function cureFor({ source, probe }: Bearings, catalog: string): string {
  return cureForHiddenCatalog(source, probe, catalog);
}
