import type { SourceConfig } from '../config/source-config.js';
import { isSelective } from '../model/filters.js';
import type { ObservationKind } from '../model/lineage.js';
import { warning } from '../model/notes.js';
import { type Feature, LINEAGE_FEATURES } from '../model/source.js';
import { startOfDay } from '../model/time.js';
import { listCheckpoints, type Shard } from '../store/checkpoints.js';
import { inventoryOf } from '../store/inventory.js';
import type { Reporter } from '../store/observations.js';
import { putScopes, type ScopeOutcome } from '../store/scopes.js';
import { closeUnseen, undo } from '../store/versions.js';
import { Bearings } from './bearings.js';
import { completePass, pageThrough } from './checkpoint-loop.js';
import { expiryPass, observationPass } from './observation-passes.js';
import { inventoryPass } from './read-inventory.js';
import { problemWith, workThroughShard } from './reads.js';
import { sourceProblem } from './reconcile.js';
import type { Step } from './step.js';

type LineageReadKind = ObservationKind | 'excluded_locations';

/** Stores a source's lineage as it reports it. `resolveLineage` makes edges of that afterwards. */
export async function streamLineage(step: Step, source: SourceConfig): Promise<void> {
  if (source.type === 'glue') return;

  const bearings = await Bearings.take(step.view, source);
  if (bearings === undefined || (await sourceProblem(step.view, source.id))) return;
  if (!LINEAGE_FEATURES.some((feature) => bearings.wants(null, feature))) return;

  const shard = { step: step.name, source: source.id, shard: 'lineage' };
  const { state } = bearings.outcomeOf('table_lineage');
  if (state === 'read') await readLineage(step, bearings, shard);

  const reads = await listCheckpoints(step.view, shard);
  const problem = problemWith(reads, 'edge') ?? problemWith(reads, 'activity');

  if (problem !== undefined) {
    await holdBack(step, bearings, {
      catalog: null,
      feature: 'table_lineage',
      state: 'unread',
      reason: problem,
    });
  } else if (state === 'unread') {
    await holdBack(step, bearings, bearings.outcomeOf('table_lineage'));
  } else {
    await settle(step, bearings, problemWith(reads, 'excluded_locations'));
  }
}

async function readLineage(step: Step, bearings: Bearings, shard: Shard): Promise<void> {
  const { source, probe } = bearings;

  const kinds: LineageReadKind[] = ['edge', 'activity'];
  if (isSelective(source.reads.filters)) kinds.push('excluded_locations');

  await step.plan(
    kinds.map((kind, position) => ({ ...shard, position, task: { kind, slice: {} } })),
  );

  await step.reading(source, (reader) =>
    workThroughShard<LineageReadKind>(step, {
      shard,
      probe,
      reader,
      essential: 'edge',
      read: ({ kind, slice }, checkpoint) =>
        kind === 'excluded_locations'
          ? pageThrough(step, checkpoint, inventoryPass(reader, bearings, { kind, slice, probe }))
          : pageThrough(
              step,
              checkpoint,
              observationPass(
                reader,
                reporterFor(source),
                { kind, slice, probe },
                source.reads.sql.policy,
              ),
            ),
    }),
  );
}

/** Lineage that was not read to its end leaves the earlier lineage exactly as it was. */
function holdBack(step: Step, { source, run }: Bearings, outcome: ScopeOutcome): Promise<void> {
  return step.write(async (transaction) => {
    await undo(transaction, { table: 'observation', ...reporterFor(source) });
    await putScopes(transaction, source.id, [outcome], run.startedAt);
  });
}

/** After a whole read, lets old facts expire and records how each feature fared. */
async function settle(
  step: Step,
  bearings: Bearings,
  locationsProblem: string | undefined,
): Promise<void> {
  const { source, run } = bearings;

  // Mappings and SQL hang on edges, and share their fate when there are none.
  const edges = bearings.outcomeOf('table_lineage');
  const outcomeOf = (feature: Feature): ScopeOutcome =>
    edges.state === 'read' ? bearings.outcomeOf(feature) : { ...edges, feature };

  const horizonOf = (feature: Feature): number => horizonFor(outcomeOf(feature), bearings);

  await completePass(
    step,
    { name: 'expiry', source: source.id },
    {
      ...expiryPass(
        step.view,
        reporterFor(source),
        {
          events: horizonOf('table_lineage'),
          columns: horizonOf('column_lineage'),
          statements: horizonOf('query_history'),
        },
        source.reads.sql.policy,
      ),

      async finish(transaction) {
        await putScopes(transaction, source.id, LINEAGE_FEATURES.map(outcomeOf), run.startedAt);

        if (locationsProblem === undefined) {
          await closeUnseen(transaction, inventoryOf(source.id, 'excluded_locations'));
        } else {
          const message = `Paths of tables that the filters leave out may show as locations. ${locationsProblem}`;

          await step.note(transaction, source.id, [warning('locations_unread', message)]);
        }
      },
    },
  );
}

function horizonFor({ state }: ScopeOutcome, { probe }: Bearings): number {
  if (state === 'read') return startOfDay(probe.window.firstDay);

  return state === 'absent' || state === 'off'
    ? Number.POSITIVE_INFINITY
    : Number.NEGATIVE_INFINITY;
}

function reporterFor(source: SourceConfig): Reporter {
  return { source: source.id, origin: 'system_table' };
}
