import { completePass } from '../../engine/checkpoint-loop.js';
import { planTasks } from '../../engine/checkpoints.js';
import { listNotes } from '../../engine/notes.js';
import { before } from '../../engine/runs.js';
import { putScopes, type ScopeOutcome } from '../../engine/scopes.js';
import { inShards } from '../../engine/shards.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import { nameOfEnd } from '../../model/lineage.js';
import { isOverRest, type Probe } from '../../model/probe.js';
import { DAY_MS, type Day, startOfDay } from '../../model/time.js';
import type { UsageSettings } from '../../model/usage.js';
import type { Source } from '../../sources/source.js';
import { undo } from '../../store/versions.js';
import { loadIfListed } from '../inventory/read-inventory.js';
import { readAllRecords } from '../inventory/store/records.js';
import { DayReplacement } from '../lineage/day-replacement.js';
import { type FactFilter, forAllFacts } from '../lineage/observations.js';
import { expiryPass } from '../lineage/passes/observations.js';
import type { UsageReading } from './attribute-statements.js';
import { attributionIn } from './figures.js';
import { mergePass } from './merge-days.js';
import { droppedDaysPass, observationsPass, parserOf, tallyPass } from './passes.js';
import { planUsage, type UsagePlan } from './plan.js';
import {
  dayTasks,
  planDays,
  plannedDays,
  type SpooledDays,
  spoolPlanned,
  spoolWith,
} from './spool-days.js';
import { closeUsageExcept, putCoverage, readSummaries, readUsageOf } from './store.js';
import { vanishedHistory } from './vanished-history.js';

/** Counts who read and wrote each table on each day. An incomplete read keeps the earlier usage. */
export async function readUsage(step: Step, source: Source): Promise<void> {
  const { usage } = source.reads;
  if (usage === undefined) return;

  const runState = await loadIfListed(step, source);
  if (!runState?.wants(null, 'usage')) return;

  const { probe, run } = runState;
  const listed = await readAllRecords(step.view, 'catalogs', source.id);
  const catalogs = listed.map(({ name }) => name.catalog);
  const reading = { step, source, probe, run, settings: settingsFor(usage, probe), catalogs };

  const probed = await outcomeBeforeReading(step, runState);
  const plan = await planUsage(reading, runState);
  const { days, problem } = probed.state === 'read' ? await readDays(reading, plan) : { days: [] };
  const outcome: ScopeOutcome =
    problem === undefined ? probed : { ...probed, state: 'degraded', reason: problem };

  if (outcome.state === 'degraded' || outcome.state === 'unread') {
    return step.write(async (transaction) => {
      await undo(transaction, { table: 'usage', source: source.id });
      await undo(transaction, { table: 'observation', ...parserOf(source) });
      await putScopes(transaction, source.id, [outcome], run.startedAt);
    });
  }

  await finishUsage(reading, outcome, { ...plan, days });
}

/** Replaces the usage and the parsed edges of the days that are not kept. */
async function readDays(reading: UsageReading, plan: UsagePlan): Promise<SpooledDays> {
  const { step, source } = reading;
  const { window, unread, droppedOut, increment } = plan;

  const { days, problem } = await tallyDays(reading, plan);
  if (problem !== undefined) return { days, problem };

  const replacement = await DayReplacement.open(step, {
    reporter: parserOf(source),
    policy: source.reads.sql.statements,
    reread: rereadIn(reading, plan),
    since: reading.run.plan.isFresh ? 0 : startOfDay(unread.first),
    usesExpireAt: startOfUses(reading, plan),
  });

  await completePass(step, mergePass(reading, days, replacement));

  // Reading from the start can mean that the config changed, so the dropped days are redone too.
  if (increment.firstDay === window.first)
    await completePass(step, droppedDaysPass(reading, droppedOut));

  return { days, problem: await findLostObservations(reading, plan, replacement) };
}

/** Reads each day's statements, and stores its usage. */
function tallyDays(reading: UsageReading, { unread, kept }: UsagePlan): Promise<SpooledDays> {
  const { step, source } = reading;
  const whole = { step: step.name, source: source.id, shard: 'history' };
  const except = kept.map(({ day }) => day);

  return step.reading(source, async (reader) => {
    const refusal = await planDays(reader, reading, whole, { range: unread, except });
    const { days, pieces } = await plannedDays(step.view, whole);
    const shards = pieces.map((name, index) => ({ name, place: index / pieces.length }));

    const problem = refusal ?? (await vanishedHistory(reading, unread, [...days, ...except]));
    if (problem !== undefined) return { days, problem };

    await inShards(step, source.id, shards, async (shard) => {
      const spooled = await spoolWith(reader, reading, { ...whole, shard: shard.name });

      if (spooled.problem === undefined)
        await completePass(step, tallyPass(reading, shard, spooled.days));
    });

    return plannedDays(step.view, whole);
  });
}

function rereadIn({ run }: UsageReading, { window, kept, increment }: UsagePlan): FactFilter {
  const keptDays = new Set(kept.map(({ day }) => startOfDay(day)));
  const firstDays = [window.first, increment.firstDayHeld('history')];
  const start = Math.max(...firstDays.filter(Boolean).map(startOfDay));

  const isReread = (time: number): boolean =>
    run.plan.isFresh || (time >= start && !keptDays.has(time - (time % DAY_MS)));

  return forAllFacts(isReread);
}

/** A fact missing from the days just read may still be in a kept day that names its table. */
async function findLostObservations(
  reading: UsageReading,
  { kept, droppedOut }: UsagePlan,
  replacement: DayReplacement,
): Promise<string | undefined> {
  const { step, source } = reading;
  const shard = { step: step.name, source: source.id, shard: 'kept history' };
  const readable = kept.filter(({ day }) => !droppedOut.includes(day));

  await replacement.findLostFacts((transaction, lost) => {
    const targets = new Set(lost.map(({ target }) => nameOfEnd(target)));
    const days = readable
      .filter(({ dependencies: { written, named } }) =>
        [...written, ...named].some((end) => targets.has(end)),
      )
      .map(({ day }) => day);

    return planTasks(transaction, dayTasks(shard, days));
  });

  const { days, problem } = await spoolPlanned(reading, shard);
  if (problem === undefined) await completePass(step, observationsPass(reading, days));

  return problem;
}

/** REST may show only the reader's own statements, so a fallback must not replace fuller usage. */
async function outcomeBeforeReading(
  { view }: Step,
  runState: SourceRunState,
): Promise<ScopeOutcome> {
  const { source, probe, run } = runState;
  const probed = runState.outcomeOf('usage');

  const { usage } = probe.access;
  const lack = usage?.state === 'readable' ? usage.overRest?.insteadOf : undefined;
  if (lack === undefined || run.plan.acceptRemovals) return probed;

  const [earlier] = await readUsageOf(before(view), 'coverage', [source.id]);
  if (earlier === undefined || earlier.content.isFromApi) return probed;

  return {
    ...probed,
    state: 'degraded',
    reason: `${lack.problem} ${lack.cure} REST may show far less than the earlier usage, which is kept. To replace it, set usage_data_source: API.`,
  };
}

/** Push-down and skip-parsing need the lineage tables, so ignore both when those are unreadable. */
function settingsFor(usage: UsageSettings, probe: Probe): UsageSettings {
  const hasLineageRows =
    probe.access.table_lineage?.state === 'readable' &&
    !isOverRest(probe, 'table_lineage') &&
    !isOverRest(probe, 'usage');

  return hasLineageRows ? usage : { ...usage, pushesDown: false, skipsParsing: false };
}

function startOfUses({ probe }: UsageReading, { window }: Pick<UsagePlan, 'window'>): number {
  return Math.min(startOfDay(probe.window.firstDay), startOfDay(window.first));
}

/** Parsed facts last as long as recorded ones do, which can be longer than usage is read for. */
function finishUsage(
  reading: UsageReading,
  outcome: ScopeOutcome,
  { window, kept, increment, days }: UsagePlan & { days: Day[] },
): Promise<void> {
  const { step, source, probe, run, settings } = reading;
  const isRead = outcome.state === 'read';
  const keptDays = isRead ? kept.map(({ day }) => day) : [];
  const since = (isKept: boolean): number =>
    isKept && isRead ? startOfDay(probe.window.firstDay) : Number.POSITIVE_INFINITY;

  const uses = isRead ? startOfUses(reading, { window }) : since(false);

  const expiryTimes = {
    uses,
    usedColumns: uses,
    events: since(settings.drawsEdges !== 'nothing'),
    columns: since(settings.drawsEdges === 'column_edges'),
    statements: since(true),
  };

  return completePass(step, {
    name: 'expiry',
    source: source.id,
    ...expiryPass(step.view, parserOf(source), expiryTimes, source.reads.sql.statements),

    async finish(transaction) {
      if (isRead) {
        // The run's figures and warnings are those of the whole window.
        const summaries = [...kept, ...(await readSummaries(transaction, source.id, days))];

        await step.note(
          transaction,
          source.id,
          summaries.flatMap(({ notes }) => notes),
        );

        const notes = (await listNotes(transaction)).filter((note) => note.source === source.id);

        await putCoverage(transaction, source.id, {
          ...attributionIn(notes),
          firstDay: window.first,
          lastDay: window.last,
          end: probe.window.end,
          firstActiveDay: [...keptDays, ...days].sort()[0] ?? null,
          isFromApi: isOverRest(probe, 'usage') || undefined,
          settings,
        });
      }

      await closeUsageExcept(transaction, source.id, keptDays);
      await increment.complete(transaction);
      await putScopes(transaction, source.id, [outcome], run.startedAt);
    },
  });
}
