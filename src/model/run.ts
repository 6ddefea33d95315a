import { z } from 'zod';
import type { Feature } from './features.js';
import type { SinkResult } from './publishing.js';

export const STEPS = [
  'probeAccess',
  'readInventory',
  'reconcile',
  'backfillFederation',
  'streamLineage',
  'extractMetricViews',
  'readUsage',
  'resolveLineage',
  'scoreDuplicates',
] as const;

export type StepName = (typeof STEPS)[number];

/** `running` and `failed` runs are uncommitted, and the next harvest picks them up. */
export const RunStatus = z.enum(['running', 'failed', 'complete', 'partial', 'rolled_back']);

export type RunStatus = z.infer<typeof RunStatus>;

/** A run's right to write. It travels through workflow history, so it holds only ids. */
export interface Lease {
  run: number;
  epoch: number;
  storeId: string;
  configHash: string;
}

/** The workflow execution that holds the lease. */
export interface Holder {
  workflowId: string;
  executionId: string;
  taskQueue: string;
  /** The release of lakemap that gave it the lease. 0.1.0 did not record this. */
  release?: string;
}

/** What a person can ask of one harvest. */
export interface HarvestOptions {
  /** Source ids. The default is every source in the config. */
  sources?: string[];
  resume?: boolean;
  fresh?: boolean;
  acceptRemovals?: boolean;
}

export const RunCounts = z
  .object({
    catalogs: z.int(),
    schemas: z.int(),
    tables: z.int(),
    columns: z.int(),
    edges: z.int(),
    column_edges: z.int(),
    duplicate_groups: z.int(),
  })
  .meta({ id: 'Counts' });

export type RunCounts = z.infer<typeof RunCounts>;

/** The unit that is read whole or not at all: one feature of one catalog, or of a whole source. */
export interface Scope {
  source: string;
  /** Null for the whole source. */
  catalog: string | null;
  /** A Glue database. It has a scope of its own only while it is unread. */
  schema?: string;
  feature: Feature;
  /**
   * `unread` makes the run partial. `degraded` could not be read either, but never has been, and
   * only adds detail. Both keep any earlier data; `absent` and `off` have none.
   */
  state: 'read' | 'unread' | 'degraded' | 'absent' | 'off';
  reason: string | null;
  lastGoodRead: number | null;
  /** The last good read included the feature's optional part. */
  hasOptionalPart?: boolean;
}

export type Outcome = 'complete' | 'partial' | 'failed' | 'skipped';

/** The answer to asking for the lease. */
export type Opening =
  | {
      status: 'opened';
      lease: Lease;
      sources: string[];
      resumed: boolean;
      sinks?: string[];
      hasAlerts?: boolean;
    }
  | { status: 'skipped'; run: number | null; reason: string };

/** What a workflow returns. It is short, since history is for ids and counts: the store has the rest. */
export interface RunResult {
  run: number | null;
  status: Outcome;
  resumed: boolean;
  counts: RunCounts | null;
  unread_scopes: number;
  warnings: { code: string; message: string }[];
  /** Only where the config has sinks. */
  sinks?: SinkResult[];
}

/** The store and config that the worker must have, according to whoever starts the run. */
export type Expectation = Pick<Lease, 'storeId' | 'configHash'>;
