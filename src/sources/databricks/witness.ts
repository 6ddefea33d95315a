import { LakemapError } from '../../model/errors.js';
import { isolatingFaults } from '../../network/service-fault.js';

// A broken table can fail in any words, and so looks like an outage. What tells them apart is
// whether a simple statement, the witness, is answered meanwhile.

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
 * `witness` has been answered, it is taken to be refused. In an outage, `witness` throws.
 */
export function askWithWitness<Result>(
  attempt: () => Promise<Result>,
  witness: () => Promise<unknown>,
): Promise<Result> {
  return isolatingFaults(attempt, witness, isUnexplained);
}

function isUnexplained(error: unknown): boolean {
  return error instanceof StatementError && ['transient', 'invalid'].includes(error.kind);
}
