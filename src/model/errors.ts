/** What went wrong decides what happens next, so an error gets its kind where it happens. */
export type ErrorKind =
  /** The command line or the config is wrong. Nothing has been changed. */
  | 'usage'
  /** The credential lacks a grant. Costs the scope that needs it. */
  | 'denied'
  /** A relation, or a column of one, does not exist. Costs the scope that needs it. */
  | 'missing'
  /** The source wants a narrower question. */
  | 'too-large'
  /** Trying again cannot help: a refused login, a broken file, a worker with another config. */
  | 'invalid'
  /** A disk is full, or one of lakemap's own files is damaged. The run ends, and says which. */
  | 'storage'
  /** The source is throttling or starting up. Worth a long wait. */
  | 'busy'
  /** A cut connection, a lost cursor, an expired token. Worth a few more tries. */
  | 'transient'
  /** Another run has taken the lease, so this one must not write. */
  | 'superseded';

interface ErrorDetails {
  cause?: unknown;
  /** How long the service asked us to stay away. */
  retryAfterMs?: number | undefined;
}

/** An expected failure. Its message names the cause and the cure, and is shown without a stack. */
export class LakemapError extends Error {
  override readonly name = 'LakemapError';
  readonly kind: ErrorKind;
  readonly retryAfterMs: number | undefined;

  constructor(kind: ErrorKind, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.kind = kind;
    this.retryAfterMs = details.retryAfterMs;
  }
}

/** Stops an activity at its step's shards, and names those that are still to do. It is no failure. */
export class StopAtShards extends Error {
  readonly pending: string[];

  constructor(pending: string[]) {
    super('The step has reached its shards.');
    this.pending = pending;
  }
}

export function isKind(error: unknown, ...kinds: ErrorKind[]): error is LakemapError {
  return error instanceof LakemapError && kinds.includes(error.kind);
}

/** A handler for `.catch()` that turns errors of these kinds into a value, and rethrows any other. */
export function recover<Value>(
  kinds: ErrorKind[],
  toValue: (error: LakemapError) => Value,
): (error: unknown) => Value {
  return (error) => {
    if (isKind(error, ...kinds)) return toValue(error);

    throw error;
  };
}

/** Some libraries throw objects that have a message but do not extend Error. */
export function messageOf(error: unknown): string {
  if (typeof error === 'object' && error !== null && 'message' in error) {
    return String(error.message);
  }

  return String(error);
}

export function codeOf(error: unknown): string | undefined {
  if (typeof error === 'object' && error !== null && 'code' in error) {
    return String(error.code);
  }

  return undefined;
}
