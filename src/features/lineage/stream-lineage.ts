import { commitOnce, completePass, pageThrough } from '../../engine/checkpoint-loop.js';
import { type Checkpoint, listCheckpoints, type Shard } from '../../engine/checkpoints.js';
import { type Increment, incrementOf } from '../../engine/increments.js';
import { listNotes } from '../../engine/notes.js';
import { putScopes, type ScopeOutcome } from '../../engine/scopes.js';
import { problemWith, workThroughShard } from '../../engine/shard-reads.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import { type Feature, LINEAGE_FEATURES } from '../../model/features.js';
import { isSelective } from '../../model/filters.js';
import { RECORDED_ORIGINS } from '../../model/lineage.js';
import { describeNote, warning } from '../../model/notes.js';
import { isOverRest } from '../../model/probe.js';
import { startOfDay } from '../../model/time.js';
import type { EventLog } from '../../model/watermarks.js';
import type { Source } from '../../sources/source.js';
import { closeUnseen, undo } from '../../store/versions.js';
import { readAuditLog } from '../consumers/read-audit-log.js';
import { rangesOfNames } from '../inventory/key-ranges.js';
import { inventoryPass, loadIfListed } from '../inventory/read-inventory.js';
import { inventoryOf } from '../inventory/store/put-records.js';
import { findOrigins } from '../origins/find-origins.js';
import { apiReporterOf, LINEAGE_DENIED, LINEAGE_FAILED } from './api/ask-lineage.js';
import { sweepPass } from './api/sweep-lineage.js';
import type { FactFilter } from './observations.js';
import { expiryPass } from './passes/observations.js';
import { type OpenSource, problemWithDays, replaceDays } from './replace-days.js';
import { closeUnseenReports, type Reporter } from './store/observations.js';

/** The reads that cannot be asked for by day. */
type UndatedKind = 'lineage_api' | 'excluded_locations';

/** Stores a source's lineage as it reports it. `resolveLineage` makes edges of that afterwards. */
export async function streamLineage(step: Step, source: Source): Promise<void> {
  if (!source.hasLineage) return;

  const runState = await loadIfListed(step, source);
  if (runState === undefined) return;

  if (LINEAGE_FEATURES.some((feature) => runState.wants(null, feature)))
    await replaceLineage(step, runState);
  if (runState.wants(null, 'audit_log')) await readAuditLog(step, runState);
}

async function replaceLineage(step: Step, runState: SourceRunState): Promise<void> {
  const { source, probe } = runState;
  const shard = { step: step.name, source: source.id, shard: 'lineage' };
  const probed = runState.outcomeOf('table_lineage');
  const increment = await incrementOf(step.view, runState, 'lineage', probe.window.firstDay);

  if (probed.state === 'read')
    await step.reading(source, (reader) =>
      readLineage({ step, runState, reader }, shard, increment),
    );

  const reads = await listCheckpoints(step.view, shard);
  const apiProblem = problemWith(reads, 'lineage_api') ?? (await missedOverRest(step, source));

  const reason = isOverRest(probe, 'table_lineage')
    ? apiProblem
    : await problemWithDays(step, reporterFor(source));

  if (reason !== undefined) await holdBack(step, runState, { ...probed, state: 'unread', reason });
  else if (probed.state === 'unread') await holdBack(step, runState, probed);
  else {
    await finishLineage(step, runState, increment, {
      columns: apiProblem,
      locations: problemWith(reads, 'excluded_locations'),
    });
  }
}

async function readLineage(open: OpenSource, shard: Shard, increment: Increment): Promise<void> {
  const { step, runState, reader } = open;
  const { source, probe } = runState;

  if (!isOverRest(probe, 'table_lineage')) {
    const ranges = await rangesOfNames(step, source);

    const problem = await replaceDays(open, {
      reporter: reporterFor(source),
      observations: reader.lineage,
      kinds: ['edge', 'activity'],
      ranges,
      firstDay: increment.firstDay,
      reread: rereadIn(runState, increment),
    });
    if (problem !== undefined) return;

    await findOrigins(open, ranges);
  }

  const kinds: UndatedKind[] = [];

  if (isSelective(source.reads.filters)) kinds.push('excluded_locations');
  if (LINEAGE_FEATURES.some((feature) => isOverRest(probe, feature))) kinds.push('lineage_api');
  if (kinds.length === 0) return;

  await step.plan(
    kinds.map((kind, position) => ({ ...shard, position, task: { kind, slice: {} } })),
  );

  await workThroughShard<UndatedKind>(step, {
    shard,
    probe,
    reader,
    read: (_, checkpoint) => readUndated(open, checkpoint),
  });
}

/** Mappings and statements are replaced only if their own relation is read too. */
function rereadIn(runState: SourceRunState, increment: Increment): FactFilter {
  const readAgain = (feature: Feature, logs: EventLog[]): ((time: number) => boolean) => {
    const isRead =
      runState.outcomeOf(feature).state === 'read' && !isOverRest(runState.probe, feature);
    const firstDays = [increment.firstDay, ...logs.map(increment.firstDayHeld)];
    const start = Math.max(...firstDays.filter(Boolean).map(startOfDay));

    return (time) => isRead && time >= start;
  };

  const events = readAgain('table_lineage', ['lineage']);
  const columns = readAgain('column_lineage', ['lineage']);
  const statements = readAgain('query_history', ['lineage', 'history']);

  return { events, columns, statements, uses: events, usedColumns: columns };
}

async function readUndated(
  { step, runState, reader }: OpenSource,
  checkpoint: Checkpoint<UndatedKind>,
): Promise<void> {
  const { source, probe, run } = runState;
  const { kind, slice } = checkpoint.task;

  if (kind === 'excluded_locations') {
    await pageThrough(step, checkpoint, inventoryPass(reader, runState, { kind, slice, probe }));
  } else if (reader.lineage?.api) {
    const apiRead = {
      step,
      source,
      api: reader.lineage.api(probe),
      includeColumns: isOverRest(probe, 'column_lineage'),
      start: startOfDay(probe.window.firstDay),
      undated: probe.window.end,
    };

    await pageThrough(step, checkpoint, sweepPass(apiRead, run.plan.onlyMissed));
  }
}

async function missedOverRest({ view }: Step, { id }: Source): Promise<string | undefined> {
  const missed = (await listNotes(view)).find(
    ({ source, code }) => source === id && (code === LINEAGE_DENIED || code === LINEAGE_FAILED),
  );
  if (missed === undefined) return undefined;

  const cure =
    missed.code === LINEAGE_DENIED ? 'Ask for BROWSE on their catalogs' : 'Harvest again later';

  return `${describeNote(missed)} That of the others was read. ${cure}, or leave such tables out with table_pattern.`;
}

/**
 * If the lineage tables were not read to their end, the earlier lineage is restored. What the API
 * gave is kept, because it is complete for each table and its quota is too scarce to spend twice.
 */
function holdBack(
  step: Step,
  { source, run }: SourceRunState,
  outcome: ScopeOutcome,
): Promise<void> {
  return commitOnce(step, { name: 'holding back', source: source.id }, async (transaction) => {
    await undo(transaction, { table: 'observation', ...reporterFor(source) });
    await putScopes(transaction, source.id, [outcome], run.startedAt);
  });
}

/** After a complete read, expires old facts and records each feature's outcome. */
async function finishLineage(
  step: Step,
  runState: SourceRunState,
  increment: Increment,
  problems: { columns: string | undefined; locations: string | undefined },
): Promise<void> {
  const { source, run } = runState;
  const edges = runState.outcomeOf('table_lineage');

  const outcomeOf = (feature: Feature): ScopeOutcome => {
    const own = runState.outcomeOf(feature);

    // Mappings and SQL belong to edges, so they get the outcome of edges when those are not read.
    if (edges.state !== 'read' && own.state !== 'unread') return { ...edges, feature };

    return feature === 'column_lineage' && problems.columns !== undefined
      ? { ...edges, feature, state: 'degraded', reason: problems.columns }
      : own;
  };

  const events = expiryTimeFor(outcomeOf('table_lineage'), runState);
  const columns = expiryTimeFor(outcomeOf('column_lineage'), runState);
  const statements = expiryTimeFor(outcomeOf('query_history'), runState);
  const expiryTimes = { events, columns, statements, uses: events, usedColumns: columns };

  // The API omits empty lists, so an edge that it no longer reports is removed only with --fresh.
  if (run.plan.isFresh && problems.columns === undefined) {
    await commitOnce(step, { name: 'unreported', source: source.id }, (transaction) =>
      closeUnseenReports(transaction, apiReporterOf(source)),
    );
  }

  const policy = source.reads.sql.statements;

  for (const origin of RECORDED_ORIGINS) {
    const pass = expiryPass(step.view, { source: source.id, origin }, expiryTimes, policy);

    await completePass(step, { ...pass, name: `expiry of ${origin}`, source: source.id });
  }

  await commitOnce(step, { name: 'outcomes', source: source.id }, async (transaction) => {
    await putScopes(transaction, source.id, LINEAGE_FEATURES.map(outcomeOf), run.startedAt);
    await increment.complete(transaction);

    if (problems.locations === undefined) {
      await closeUnseen(transaction, inventoryOf(source.id, 'excluded_locations'));
    } else {
      const message = `Paths of tables that the filters leave out may show as locations. ${problems.locations}`;

      await step.note(transaction, source.id, [warning('locations_unread', message)]);
    }
  });
}

function expiryTimeFor({ state }: ScopeOutcome, { probe }: SourceRunState): number {
  if (state === 'read') return startOfDay(probe.window.firstDay);

  return state === 'absent' || state === 'off'
    ? Number.POSITIVE_INFINITY
    : Number.NEGATIVE_INFINITY;
}

function reporterFor(source: Source): Reporter {
  return { source: source.id, origin: 'system_table' };
}
