import { LakemapError } from '../../model/errors.js';
import { isolatingFaults } from '../../network/service-fault.js';

// A broken table can fail with any error, and so looks like an outage. The two are told apart by
// whether a simple control statement succeeds meanwhile.

/** The warehouse took a statement and answered with an error. */
export class StatementError extends LakemapError {}

/** A statement ran out of time on a warehouse that answers others. */
export class TooSlow extends LakemapError {
  constructor(message: string) {
    super('too-large', message);
  }
}

/**
 * A statement failed on every try, on a warehouse that answers others. It is treated as a denial.
 */
export class KeepsFailing extends LakemapError {
  constructor(message: string) {
    super('denied', message);
  }
}

/**
 * Runs a statement about one table, which is not worth a step's retries. If it fails again after
 * `control` has succeeded, it counts as refused. In an outage, `control` throws.
 */
export function runWithControl<Result>(
  attempt: () => Promise<Result>,
  control: () => Promise<unknown>,
): Promise<Result> {
  return isolatingFaults(attempt, control, isUnexplained);
}

function isUnexplained(error: unknown): boolean {
  return error instanceof StatementError && ['transient', 'invalid'].includes(error.kind);
}
