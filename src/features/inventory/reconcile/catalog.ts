import { type Checkpoint, listWithPieces } from '../../../engine/checkpoints.js';
import { before } from '../../../engine/runs.js';
import type { ScopeOutcome } from '../../../engine/scopes.js';
import { problemWith } from '../../../engine/shard-reads.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { type Feature, KINDS_BY_DATABASE } from '../../../model/features.js';
import { createFilter } from '../../../model/filters.js';
import {
  CATALOG_KINDS,
  type CatalogKind,
  HIVE_KINDS,
  WORKSPACE_KINDS,
} from '../../../model/inventory.js';
import { parseTableName } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { closeAll, closeUnseen, undo } from '../../../store/versions.js';
import { counted, formatCount } from '../../../text/phrases.js';
import { scopesWithFaults } from '../faulty-records.js';
import { databaseFeatures, inventoryShard } from '../shards.js';
import { type EarlierTable, readEarlierTables } from '../store/listings.js';
import { inventoryOf } from '../store/put-records.js';
import { readRecords } from '../store/records.js';
import { type CatalogContext, cureForHidden } from './catalog-context.js';
import { reconcileDatabases } from './databases.js';
import { reconcileJobs } from './jobs.js';
import { countsAsJobless } from './saved-files.js';
import { reconcileSchemas } from './schemas.js';

export interface ExpectedCatalog {
  catalog: string;
  /** Whether the source lists the catalog now, listed it only before, or has never listed it. */
  listing: 'listed' | 'vanished' | 'never';
  /** The config's `catalogs` asks for it by name. */
  isNamed: boolean;
}

/** Decides which of this run's changes to a catalog are kept, and what is removed from it. */
export async function reconcileCatalog(
  view: View,
  runState: SourceRunState,
  found: ExpectedCatalog,
): Promise<void> {
  const { source } = runState;
  const { catalog } = found;
  const context = { view, runState, catalog };

  if (found.listing !== 'listed') return reconcileUnlisted(context, found);

  const hive = runState.isHive(catalog) ? runState.probe.hive : undefined;

  if (hive?.state === 'unreadable') return holdBack(context, `${hive.problem} ${hive.cure}`);

  const byDatabase = runState.readsByDatabase(catalog);
  const allReads = await listWithPieces(view, inventoryShard(source.id, catalog));
  const reads = allReads.filter(({ task }) => task.slice.database === undefined);
  const features = featuresRead(context, reads);

  if (byDatabase) await reconcileDatabases(context, allReads);
  else await reconcileSchemas(context, features);

  const reason = features.includes('tables') ? await whyHeldBack(context, reads) : undefined;
  if (reason !== undefined) return holdBack(context, reason);

  const outcomes: ScopeOutcome[] = [];

  for (const feature of features) {
    const hasNone = feature === 'jobs' && (await countsAsJobless(context));
    const problem = hasNone ? null : (problemWith(reads, feature) ?? null);

    for (const kind of hive ? HIVE_KINDS : kindsOf(runState, feature)) {
      await (problem === null ? closeUnseen : undo)(view, inventoryOf(source.id, kind, catalog));
    }

    if (runState.wants(catalog, feature)) {
      const state = problem === null ? 'read' : 'unread';

      outcomes.push({ catalog, feature, state, reason: problem });
    }
  }

  if (byDatabase) await closeUnseen(view, inventoryOf(source.id, 'schemas', catalog));

  if (features.includes('jobs')) await reconcileJobs(context);

  outcomes.push(...(await scopesWithFaults(view, runState, catalog)));

  return runState.record(view, outcomes);
}

/** The kinds of record that belong to a feature. */
export function kindsOf({ source }: SourceRunState, feature: Feature): CatalogKind[] {
  const byDatabase: Partial<Record<Feature, readonly CatalogKind[]>> = KINDS_BY_DATABASE;
  const kinds = (source.readsByDatabase && byDatabase[feature]) || [feature];

  return CATALOG_KINDS.filter((kind) => (kinds as readonly string[]).includes(kind));
}

function featuresRead(
  { runState, catalog }: CatalogContext,
  reads: Checkpoint[],
): (Feature & CatalogKind)[] {
  const ofCatalog = ([...WORKSPACE_KINDS, 'jobs'] as const).filter((kind) =>
    reads.some(({ task }) => task.kind === kind),
  );

  return runState.readsByDatabase(catalog)
    ? [...databaseFeatures(runState), ...ofCatalog]
    : ofCatalog;
}

async function whyHeldBack(
  context: CatalogContext,
  reads: Checkpoint[],
): Promise<string | undefined> {
  const denial = problemWith(reads, 'tables');
  if (denial !== undefined) return `${denial} If access is lacking, ${cureForHidden(context)}.`;

  const loss = await suspiciousLoss(context);

  return loss && `${loss} ${adviceOnLoss(context)}`;
}

async function reconcileUnlisted(context: CatalogContext, found: ExpectedCatalog): Promise<void> {
  const { view, runState, catalog } = context;
  const { source } = runState;
  const isSwitchedOff = runState.isHive(catalog) && runState.probe.hive?.state === 'off';
  const isWanted = !isSwitchedOff && createFilter(source.reads.filters)({ catalog }) === undefined;

  if (isWanted && found.listing === 'vanished' && isFailSafeOn(runState)) {
    return holdBack(context, `The catalog is no longer listed. ${adviceOnLoss(context)}`);
  }

  await closeAll(view, inventoryOf(source.id, undefined, catalog));
  await runState.closeScopes(view, (scope) => scope.catalog === catalog);

  if (isWanted && found.isNamed) {
    const reason = `The config names it, but the source does not list it. Check its spelling, or ${cureForHidden(context)}.`;

    await runState.record(view, [unreadCatalog(catalog, reason)]);
  }
}

/** Unity Catalog hides what a reader may not see, so a lost grant looks just like a mass drop. */
async function suspiciousLoss(context: CatalogContext): Promise<string | undefined> {
  const { view, runState, catalog } = context;
  const { source, probe } = runState;
  if (!isFailSafeOn(runState)) return undefined;

  // Tables that the config has since excluded are meant to go.
  const filter = createFilter(source.reads.filters);
  const admitted = (await readEarlierTables(view, source.id, catalog)).filter(
    ({ fullName, type }) => !filter(parseTableName(fullName) ?? { catalog }, type),
  );
  const earlier = source.ignoresLinks ? await withoutLinks(view, admitted) : admitted;

  const lost = earlier.filter(({ isLost }) => isLost).map(({ fullName }) => fullName);
  if (100 * lost.length <= source.failSafeThreshold * earlier.length)
    return source.files?.signOfCutFile?.(lost, probe);

  return `The catalog no longer lists ${formatCount(lost.length)} of its ${counted(earlier.length, 'table')}, or their columns: more than fail_safe_threshold (${source.failSafeThreshold}%) allows.`;
}

async function withoutLinks(view: View, tables: EarlierTable[]): Promise<EarlierTable[]> {
  const keyOfTable = ({ fullName }: EarlierTable): string => fullName.toLowerCase();
  const links = await readRecords(before(view), 'links', tables.map(keyOfTable));

  return tables.filter((table) => !links.has(keyOfTable(table)));
}

async function holdBack(
  { view, runState, catalog }: CatalogContext,
  reason: string,
): Promise<void> {
  for (const kind of CATALOG_KINDS) {
    await undo(view, inventoryOf(runState.source.id, kind, catalog));
  }

  await runState.record(view, [unreadCatalog(catalog, reason)]);
}

function unreadCatalog(catalog: string, reason: string): ScopeOutcome {
  return { catalog, feature: 'tables', state: 'unread', reason };
}

function isFailSafeOn({ source, run }: SourceRunState): boolean {
  return !run.plan.acceptRemovals && source.failSafeThreshold < 100;
}

function adviceOnLoss(context: CatalogContext): string {
  const advice = `If a grant was lost, ${cureForHidden(context)}. If the tables were dropped, run \`lakemap harvest --accept-removals\`.`;

  return context.runState.source.files
    ? `${advice} If this folder is another estate's, give it its own --home, or its own name in a config.`
    : advice;
}
