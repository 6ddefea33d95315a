import { LakemapError } from '../../model/errors.js';
import { isolatingFaults } from '../../network/service-fault.js';

// A broken table can fail with any error, and so looks like an outage. The two are told apart by
// whether a simple control statement succeeds meanwhile.

/** The warehouse took a statement and answered with an error. */
export class StatementError extends LakemapError {}

/** A statement ran out of time on a warehouse where other statements succeed. */
export class TooSlow extends LakemapError {
  constructor(message: string) {
    super('too-large', message);
  }
}

/** A statement failed on every try, while other statements succeed. It is treated as a denial. */
export class KeepsFailing extends LakemapError {
  constructor(message: string) {
    super('denied', message);
  }
}

/**
 * Runs a statement about one table, so that one broken table does not make the whole step retry.
 * If it fails, `control` is run: in an outage that throws too. Otherwise the statement is tried
 * once more, and a second failure throws a `ServiceFault`.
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
