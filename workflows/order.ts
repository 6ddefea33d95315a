import type { SourceStep, StoreStep } from '../activities/index.js';

/** Runs the steps of one run. Each summary is what the Temporal UI shows for the activity. */
export interface StepRunner {
  /** Probes each source, and reads its inventory shard by shard. */
  inventory(): Promise<void>;
  forget(source: string): Promise<void>;
  /** A step that works from the store, across every source in it. */
  once(step: StoreStep, summary: string): Promise<void>;
  forEachSource(step: SourceStep, summary: string): Promise<void>;
}

export async function harvestSteps(run: StepRunner): Promise<void> {
  await run.inventory();
  await run.once('reconcile', 'Close what has gone, behind the fail-safe');
  await backfill(run);
  await run.forEachSource('streamLineage', 'Lineage');
  await run.forEachSource('extractMetricViews', 'Metric views');
  await run.forEachSource('readUsage', 'Usage');
  await resolveAndScore(run);
}

export async function forgetSteps(run: StepRunner, source: string): Promise<void> {
  await run.forget(source);
  await backfill(run);
  await resolveAndScore(run);
}

export function detectSteps(run: StepRunner): Promise<void> {
  return run.once('scoreDuplicates', 'Find duplicate tables');
}

function backfill(run: StepRunner): Promise<void> {
  return run.once('backfillFederation', 'Link foreign tables, and fill in their columns');
}

async function resolveAndScore(run: StepRunner): Promise<void> {
  await run.once('resolveLineage', 'Resolve paths and merge edges');
  await detectSteps(run);
}
