import { ApplicationFailure } from '@temporalio/common';
import type { Config } from '../src/config/config.js';
import { fullDiskError, isDiskFull } from '../src/files/disk.js';
import { type ErrorKind, LakemapError, messageOf } from '../src/model/errors.js';
import { counted, truncate } from '../src/text/phrases.js';

/** Anything that was not classified: a fault of the store, of the machine, or of ours. */
type FailureKind = ErrorKind | 'internal';

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 30_000;
const LONGEST_REQUESTED_DELAY_MS = 3_600_000;
const LONGEST_MESSAGE = 2000;

/**
 * The one place where an error becomes a Temporal failure. History records a failure's whole chain
 * of causes and anyone can read it in the UI, so only the redacted message goes there.
 *
 * `failuresInARow` leaves out attempts that stored something: a long read survives any number of cuts.
 */
export function toFailure(
  error: unknown,
  failuresInARow: number,
  config: Pick<Config, 'retries' | 'secrets'>,
): ApplicationFailure {
  const known = classified(error);
  const kind = known?.kind ?? 'internal';

  const budget = attemptsFor(kind, config);
  const isFinal = failuresInARow >= budget;

  const cause = truncate(config.secrets.redact(messageOf(known ?? error)), LONGEST_MESSAGE).replace(
    /(?<![.?…;])$/,
    '.',
  );
  const backOff = Math.min(FIRST_DELAY_MS * 2 ** (failuresInARow - 1), LONGEST_DELAY_MS);
  const requested = Math.min(known?.retryAfterMs ?? 0, LONGEST_REQUESTED_DELAY_MS);

  return ApplicationFailure.create({
    type: kind,
    message:
      isFinal && budget > 1 ? `${cause} Gave up after ${counted(budget, 'attempt')}.` : cause,
    nonRetryable: isFinal,
    nextRetryDelay: isFinal ? undefined : Math.ceil(Math.max(backOff, requested)),
  });
}

/** Any library can meet a full disk. Only sinks write outside the home, and they explain their own. */
function classified(error: unknown): LakemapError | undefined {
  if (error instanceof LakemapError) return error;

  return isDiskFull(error) ? fullDiskError("the worker's home folder") : undefined;
}

function attemptsFor(kind: FailureKind, { retries }: Pick<Config, 'retries'>): number {
  if (kind === 'busy') return retries.busyAttempts;

  return kind === 'transient' || kind === 'internal' ? retries.attempts : 1;
}
