import type { Consumer } from './consumers.js';

/** A month, for the cost of a job. */
export const BILLED_DAYS = 30;

/** What a job or a pipeline used in the last `BILLED_DAYS` whole days, at list prices. */
export interface JobCost extends Consumer {
  dollars: number;
}
