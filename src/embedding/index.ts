// The package's public API. docs/reference/api.md promises it, so names may be added but never changed.
export type { VerifyResult } from '../model/row-comparison.js';
export type { RunResult } from '../model/run.js';
export { configSchema, type LakemapConfig } from './config.js';
export { type HarvestRequest, harvest } from './harvest.js';
export { type VerifyRequest, verify } from './verify.js';
export { createWorker, type LakemapWorker, type WorkerOptions } from './worker.js';
