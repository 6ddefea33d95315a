import { LakemapError } from '../model/errors.js';

const BUSY_STATES: Record<number, string> = { 429: 'being throttled', 503: 'unavailable for now' };

export function isRetryableStatus(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

/** For the statuses that mean the same whatever was asked. `doing` starts the error's sentence. */
export function classifyHttpStatus(
  status: number,
  retryAfter: string | null | undefined,
  doing: string,
  cure = '',
): LakemapError {
  const details = { retryAfterMs: parseRetryAfter(retryAfter) };
  const busyState = BUSY_STATES[status];
  if (busyState)
    return new LakemapError('busy', `${doing} is ${busyState} (HTTP ${status}).`, details);

  return isRetryableStatus(status)
    ? new LakemapError('transient', `${doing} failed with HTTP ${status}.`, details)
    : new LakemapError('invalid', `${doing} failed with HTTP ${status}. ${cure}`.trim());
}

/** The header holds seconds or a date. */
export function parseRetryAfter(header: string | null | undefined): number | undefined {
  if (!header?.trim()) return undefined;

  const delay = Number.isNaN(Number(header))
    ? Date.parse(header) - Date.now()
    : Number(header) * 1000;

  return delay > 0 ? delay : undefined;
}
