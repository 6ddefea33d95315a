import { LakemapError } from '../../model/errors.js';
import { isolatingFaults } from '../../network/service-fault.js';

// A broken table can fail in any words, and so looks like an outage. What tells them apart is
// whether a simple statement, the control, is answered meanwhile.

/** The warehouse took a statement and answered with an error. */
export class StatementError extends LakemapError {}

/** A statement ran out of time on a warehouse that answers others. */
export class TooSlow extends LakemapError {
  constructor(message: string) {
    super('too-large', message);
  }
}

/** A statement failed on every try, on a warehouse that answers others. It costs what a denial does. */
export class KeepsFailing extends LakemapError {
  constructor(message: string) {
    super('denied', message);
  }
}

/**
 * For a statement about one table, which is not worth a step's retries. If it fails again after
 * `control` has been answered, it is taken to be refused. In an outage, `control` throws.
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
