import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { counted } from '../model/text.js';
import type { RunReport } from '../reports/run-report.js';

const TIMEOUT_MS = 10_000;
const MOST_ENTRIES = 50;

/** Tells a receiver of a partial or failed run. `text` is what chat services show. */
export async function postRun(
  url: string,
  name: string | undefined,
  report: RunReport,
): Promise<void> {
  const { run, status, workflow_id, error, unread, warnings } = report;
  const what =
    status === 'partial'
      ? `is partial: ${counted(unread.length, 'scope')} unread.`
      : `failed: ${error}`;

  const body = JSON.stringify({
    text: `lakemap run ${run}${name ? ` of ${name}` : ''} ${what}`,
    name: name ?? null,
    run,
    status,
    workflow_id,
    error,
    unread_scopes: unread.length,
    unread: unread.slice(0, MOST_ENTRIES),
    warnings: warnings.slice(0, MOST_ENTRIES),
  });

  const httpStatus = await post(url, body);
  if (httpStatus >= 200 && httpStatus < 300) return;

  const mayRecover = httpStatus >= 500 || httpStatus === 429;
  throw new LakemapError(
    mayRecover ? 'transient' : 'invalid',
    `The webhook answered HTTP ${httpStatus}.`,
  );
}

/** No error names the address: a webhook's path is its password. */
async function post(address: string, body: string): Promise<number> {
  const url = new URL(address);
  const headers = new Headers({ 'content-type': 'application/json' });

  // fetch refuses an address with a user in it.
  if (url.username !== '') {
    const login = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;

    headers.set('authorization', `Basic ${Buffer.from(login).toString('base64')}`);
    url.username = '';
    url.password = '';
  }

  try {
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();

    return response.status;
  } catch (error) {
    const cause = codeOf(error instanceof Error ? error.cause : undefined) ?? messageOf(error);

    throw new LakemapError('transient', `The webhook cannot be reached (${cause}).`);
  }
}
