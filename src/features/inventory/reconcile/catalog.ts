import { type Checkpoint, listWithPieces } from '../../../engine/checkpoints.js';
import { before } from '../../../engine/runs.js';
import { closeScopes, putScopes, type ScopeOutcome } from '../../../engine/scopes.js';
import { problemWith } from '../../../engine/shard-reads.js';
import type { Bearings } from '../../../engine/source-run-state.js';
import { createFilter } from '../../../model/filters.js';
import {
  CATALOG_KINDS,
  type CatalogKind,
  HIVE_KINDS,
  WORKSPACE_KINDS,
} from '../../../model/inventory.js';
import { parseTableName } from '../../../model/names.js';
import { type Feature, GLUE_KINDS } from '../../../model/source.js';
import { readsFolder } from '../../../sources/source-config.js';
import { cureForHiddenCatalog } from '../../../sources/sources.js';
import type { View } from '../../../store/schema.js';
import { closeAll, closeUnseen, undo } from '../../../store/versions.js';
import { counted, formatCount } from '../../../text/phrases.js';
import { scopesWithFaults } from '../faulty-records.js';
import { databaseFeatures, inventoryShard } from '../shards.js';
import { type EarlierTable, readEarlierTables } from '../store/listings.js';
import { inventoryOf, readRecords } from '../store/records.js';
import { settleDatabases } from './databases.js';
import { settleJobs } from './jobs.js';
import { isMerelyJobless, signOfCutFile } from './missing-files.js';
import { settleSchemas } from './schemas.js';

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

  const hive = bearings.isHive(catalog) ? bearings.probe.hive : undefined;

  if (hive?.state === 'unreadable') {
    return holdBack(view, bearings, catalog, `${hive.problem} ${hive.cure}`);
  }

  const byDatabase = bearings.readsByDatabase(catalog);
  const allReads = await listWithPieces(view, inventoryShard(source.id, catalog));
  const reads = allReads.filter(({ task }) => task.slice.database === undefined);
  const features = featuresRead(bearings, catalog, reads);

  if (byDatabase) await settleDatabases(view, bearings, catalog, allReads);
  else await settleSchemas(view, bearings, { catalog, read: features });

  const reason = features.includes('tables')
    ? await whyHeldBack(view, bearings, catalog, reads)
    : undefined;
  if (reason !== undefined) return holdBack(view, bearings, catalog, reason);

  const outcomes: ScopeOutcome[] = [];

  for (const feature of features) {
    const hasNone = feature === 'jobs' && (await isMerelyJobless(view, bearings, catalog));
    const problem = hasNone ? null : (problemWith(reads, feature) ?? null);

    for (const kind of hive ? HIVE_KINDS : kindsOf(bearings, feature)) {
      await (problem === null ? closeUnseen : undo)(view, inventoryOf(source.id, kind, catalog));
    }

    if (bearings.wants(catalog, feature)) {
      outcomes.push({
        catalog,
        feature,
        state: problem === null ? 'read' : 'unread',
        reason: problem,
      });
    }
  }

  if (byDatabase) await closeUnseen(view, inventoryOf(source.id, 'schemas', catalog));

  if (features.includes('jobs')) await settleJobs(view, source.id, catalog);

  outcomes.push(...(await scopesWithFaults(view, bearings, catalog)));

  return putScopes(view, source.id, outcomes, bearings.run.startedAt);
}

/** The kinds of record that belong to a feature. */
export function kindsOf({ source }: Bearings, feature: Feature): CatalogKind[] {
  const glueKinds: Partial<Record<Feature, readonly CatalogKind[]>> = GLUE_KINDS;
  const kinds = (source.type === 'glue' && glueKinds[feature]) || [feature];

  return CATALOG_KINDS.filter((kind) => (kinds as readonly string[]).includes(kind));
}

function featuresRead(
  bearings: Bearings,
  catalog: string,
  reads: Checkpoint[],
): (Feature & CatalogKind)[] {
  const ofCatalog = ([...WORKSPACE_KINDS, 'jobs'] as const).filter((kind) =>
    reads.some(({ task }) => task.kind === kind),
  );

  return bearings.readsByDatabase(catalog)
    ? [...databaseFeatures(bearings), ...ofCatalog]
    : ofCatalog;
}

async function whyHeldBack(
  view: View,
  bearings: Bearings,
  catalog: string,
  reads: Checkpoint[],
): Promise<string | undefined> {
  const denial = problemWith(reads, 'tables');
  if (denial !== undefined) return `${denial} If access is lacking, ${cureFor(bearings, catalog)}.`;

  const loss = await suspiciousLoss(view, bearings, catalog);

  return loss && `${loss} ${adviceOnLoss(bearings, catalog)}`;
}

async function settleUnlisted(
  view: View,
  bearings: Bearings,
  { catalog, listing, isNamed }: CatalogCase,
): Promise<void> {
  const { source } = bearings;
  const isSwitchedOff = bearings.isHive(catalog) && bearings.probe.hive?.state === 'off';
  const isWanted = !isSwitchedOff && createFilter(source.reads.filters)({ catalog }) === undefined;

  if (isWanted && listing === 'vanished' && isFailSafeOn(bearings)) {
    await holdBack(
      view,
      bearings,
      catalog,
      `The catalog is no longer listed. ${adviceOnLoss(bearings, catalog)}`,
    );
    return;
  }

  const scopes = bearings.earlierScopes.filter((scope) => scope.catalog === catalog);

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
  const admitted = (await readEarlierTables(view, source.id, catalog)).filter(
    ({ fullName, type }) => !filter(parseTableName(fullName) ?? { catalog }, type),
  );
  const earlier = await withoutIgnoredLinks(view, bearings, admitted);

  const lost = earlier.filter((table) => table.isLost);
  if (100 * lost.length <= source.failSafeThreshold * earlier.length)
    return signOfCutFile(bearings, lost);

  return `The catalog no longer lists ${formatCount(lost.length)} of its ${counted(earlier.length, 'table')}, or their columns: more than fail_safe_threshold (${source.failSafeThreshold}%) allows.`;
}

async function withoutIgnoredLinks(
  view: View,
  { source }: Bearings,
  tables: EarlierTable[],
): Promise<EarlierTable[]> {
  if (source.type !== 'glue' || source.reads.links !== undefined) return tables;

  const keyOfTable = ({ fullName }: EarlierTable): string => fullName.toLowerCase();
  const links = await readRecords(before(view), 'links', tables.map(keyOfTable));

  return tables.filter((table) => !links.has(keyOfTable(table)));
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

function isFailSafeOn({ source, run }: Bearings): boolean {
  return !run.plan.acceptRemovals && source.failSafeThreshold < 100;
}

function adviceOnLoss(bearings: Bearings, catalog: string): string {
  const advice = `If a grant was lost, ${cureFor(bearings, catalog)}. If the tables were dropped, run \`lakemap harvest --accept-removals\`.`;

  return readsFolder(bearings.source)
    ? `${advice} If this folder is another estate's, give it its own --home, or its own name in a config.`
    : advice;
}

function cureFor({ source, probe }: Bearings, catalog: string): string {
  return cureForHiddenCatalog(source, probe, catalog);
}
