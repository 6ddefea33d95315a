import type { SourceConfig, UnityConfig } from '../config/source-config.js';
import { collect } from '../model/collections.js';
import { isKind } from '../model/errors.js';
import { type DayRange, isOverRest, type Probe, type SourceReader } from '../model/source.js';
import { type Day, daysFrom, startOfDay } from '../model/time.js';
import type { UsageSettings } from '../model/usage.js';
import { listCheckpoints, type Shard } from '../store/checkpoints.js';
import { listRecords } from '../store/inventory.js';
import { listNotes } from '../store/notes.js';
import { before } from '../store/runs.js';
import { putScopes, type ScopeOutcome } from '../store/scopes.js';
import { closeUsageOutside, putCoverage, readUsageOf } from '../store/usage.js';
import { attributionIn } from '../usage/figures.js';
import type { UsageReading } from './attribute-statements.js';
import { Bearings } from './bearings.js';
import { completePass, pageThrough } from './checkpoint-loop.js';
import { expiryPass } from './observation-passes.js';
import { problemWith, workThroughShard } from './reads.js';
import { sourceProblem } from './reconcile.js';
import type { Step } from './step.js';
import { parserOf, spoolPass, tallyPass } from './usage-passes.js';
import { planUsage, type UsagePlan } from './usage-plan.js';
import { vanishedHistory } from './vanished-history.js';

/** Counts who read and wrote each table on each day. Usage that is not read whole leaves the earlier usage as it was. */
export async function readUsage(step: Step, source: SourceConfig): Promise<void> {
  if (source.type === 'glue') return;

  const bearings = await Bearings.take(step.view, source);
  if (bearings === undefined || (await sourceProblem(step.view, source.id))) return;
  if (!bearings.wants(null, 'usage')) return;

  const { probe, run } = bearings;
  const reading = {
    step,
    source,
    settings: settingsFor(source, probe),
    catalogs: await catalogsOf(step, source),
  };

  const probed = await outcomeBeforeReading(step, bearings);
  const plan = await planUsage(step.view, bearings, reading.settings);
  const { days, problem: readProblem } =
    probed.state === 'read' ? await spoolDays(reading, probe, plan.unread) : { days: [] };
  const problem = readProblem ?? (await vanishedHistory(step.view, bearings, plan.unread, days));
  const outcome: ScopeOutcome =
    problem === undefined ? probed : { ...probed, state: 'degraded', reason: problem };

  if (outcome.state === 'degraded' || outcome.state === 'unread') {
    return step.write((transaction) => putScopes(transaction, source.id, [outcome], run.startedAt));
  }

  await completePass(step, { name: 'tally', source: source.id }, tallyPass(reading, days));
  await settle(reading, bearings, outcome, { ...plan, days });
}

/** The API may show a reader only its own statements, and those must not replace everyone's unasked. */
async function outcomeBeforeReading({ view }: Step, bearings: Bearings): Promise<ScopeOutcome> {
  const { source, probe, run } = bearings;
  const probed = bearings.outcomeOf('usage');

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

/** Both short cuts lean on the lineage tables, and without those would leave nothing. */
function settingsFor({ reads }: UnityConfig, probe: Probe): UsageSettings {
  const hasLineageRows =
    probe.access.table_lineage?.state === 'readable' &&
    !isOverRest(probe, 'table_lineage') &&
    !isOverRest(probe, 'usage');

  return hasLineageRows ? reads.usage : { ...reads.usage, pushesDown: false, skipsParsing: false };
}

async function catalogsOf({ view }: Step, { id }: UnityConfig): Promise<string[]> {
  const pages = await collect(listRecords(view, { kind: 'catalogs', source: id }));

  return pages.flatMap(({ items }) => items.map(({ name }) => name.catalog));
}

async function spoolDays(
  reading: UsageReading,
  probe: Probe,
  unread: DayRange,
): Promise<{ days: Day[]; problem?: string }> {
  const { step, source, settings } = reading;
  const shard = { step: step.name, source: source.id, shard: 'history' };
  const catalogs = settings.pushesDown ? reading.catalogs : undefined;

  const unplanned = await step.reading(source, async (reader) => {
    const problem = await planDays(step, shard, reader, probe, unread);

    await workThroughShard<'usage'>(step, {
      shard,
      probe,
      reader,
      read: (request, checkpoint) =>
        pageThrough(
          step,
          checkpoint,
          spoolPass(reading, request.slice.days?.first ?? '', async function* (after) {
            yield* reader.readUsage?.({ ...request, catalogs }, after) ?? [];
          }),
        ),
    });

    return problem;
  });

  const reads = await listCheckpoints(step.view, shard);

  return {
    days: reads.flatMap(({ task }) => task.slice.days?.first ?? []).sort(),
    problem: unplanned ?? problemWith(reads, 'usage'),
  };
}

/** Plans a read for each day that has statements, or says why it cannot. */
async function planDays(
  step: Step,
  shard: Shard,
  reader: SourceReader,
  probe: Probe,
  window: DayRange,
): Promise<string | undefined> {
  if ((await listCheckpoints(step.view, shard)).length > 0) return undefined;

  let days: Day[];

  try {
    days = (await reader.listUsageDays?.(window, probe)) ?? [];
  } catch (error) {
    if (isKind(error, 'denied', 'missing')) return error.message;
    if (!isKind(error, 'too-large')) throw error;

    days = daysFrom(window.first, window.last);
  }

  await step.plan(
    days.map((day, position) => ({
      ...shard,
      position,
      task: { kind: 'usage', slice: { days: { first: day, last: day } } },
    })),
  );

  return undefined;
}

/** Parsed edges last as long as recorded ones do, which can be longer than usage is read for. */
function settle(
  { step, source, settings }: UsageReading,
  { probe, run }: Bearings,
  outcome: ScopeOutcome,
  { window, unread, kept, increment, days }: UsagePlan & { days: Day[] },
): Promise<void> {
  const isRead = outcome.state === 'read';
  const since = (isKept: boolean): number =>
    isKept && isRead ? startOfDay(probe.window.firstDay) : Number.POSITIVE_INFINITY;

  const horizons = {
    events: since(settings.drawsEdges !== 'nothing'),
    columns: since(settings.drawsEdges === 'column_edges'),
    statements: since(true),
  };

  return completePass(
    step,
    { name: 'expiry', source: source.id },
    {
      ...expiryPass(step.view, parserOf(source), horizons, source.reads.sql.statements),

      async finish(transaction) {
        if (isRead) {
          // The run's figures and warnings are those of the whole window.
          await step.note(
            transaction,
            source.id,
            kept.flatMap(({ notes }) => notes),
          );

          const notes = (await listNotes(transaction)).filter((note) => note.source === source.id);

          await putCoverage(transaction, source.id, {
            ...attributionIn(notes),
            firstDay: window.first,
            lastDay: window.last,
            end: probe.window.end,
            firstActiveDay: kept[0]?.day ?? days[0] ?? null,
            isFromApi: isOverRest(probe, 'usage') || undefined,
            settings,
          });
        }

        await closeUsageOutside(transaction, source.id, {
          from: window.first,
          before: isRead ? unread.first : window.first,
        });
        await increment.complete(transaction);
        await putScopes(transaction, source.id, [outcome], run.startedAt);
      },
    },
  );
}
