// The package's public API. docs/api.md promises it, so names may be added but never changed.
export type { RunResult } from '../model/run.js';
export { configSchema, type LakemapConfig } from './config.js';
export { type HarvestRequest, harvest } from './harvest.js';
export { createWorker, type LakemapWorker, type WorkerOptions } from './worker.js';
