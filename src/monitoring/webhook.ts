import type { Config } from '../config/config.js';
import type { RunReport } from '../features/runs/run-report.js';
import { LakemapError } from '../model/errors.js';
import { sendRequest } from '../network/send-request.js';
import { counted } from '../text/phrases.js';

const TIMEOUT_MS = 10_000;
const MAX_ENTRIES = 50;
const WEB_PAGE = /^\s*<(!doctype html|html)/i;

/** Reports a partial, failed or unpublished run to the webhook. Chat services show `text`. */
export function postRun(
  url: string,
  { name, network }: Pick<Config, 'name' | 'network'>,
  report: RunReport,
): Promise<void> {
  const { run, status, workflow_id, error, unread, warnings } = report;
  const body = JSON.stringify({
    text: `lakemap run ${run}${name ? ` of ${name}` : ''} ${whatWentWrong(report)}`,
    name: name ?? null,
    run,
    status,
    workflow_id,
    error,
    unread_scopes: unread.length,
    unread: unread.slice(0, MAX_ENTRIES),
    warnings: warnings.slice(0, MAX_ENTRIES),
    sinks: report.sinks.map(({ sink, status, error }) => ({ sink, status, error })),
  });

  return postToWebhook(url, { network }, body);
}

export async function postToWebhook(
  url: string,
  { network }: Pick<Config, 'network'>,
  body: string,
): Promise<void> {
  const { status: httpStatus, body: answer } = await sendRequest(network, {
    url,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
    timeoutMs: TIMEOUT_MS,
    // No error names the address: a webhook's path is its password.
    target: { name: 'the webhook', addressKey: 'webhook_url' },
  });

  if (httpStatus >= 200 && httpStatus < 300) {
    if (!WEB_PAGE.test(answer)) return;

    throw new LakemapError(
      'invalid',
      'The webhook answered with a web page, as a sign-in would. Check webhook_url.',
    );
  }

  const mayRecover = httpStatus >= 500 || httpStatus === 429;
  throw new LakemapError(
    mayRecover ? 'transient' : 'invalid',
    `The webhook answered HTTP ${httpStatus}.`,
  );
}

function whatWentWrong({ status, error, unread, sinks }: RunReport): string {
  if (status === 'failed') return `failed: ${error}`;

  const unpublished = sinks.flatMap((sink) =>
    sink.status === 'failed' ? `Publishing to ${sink.sink} failed: ${sink.error}` : [],
  );
  const outcome =
    status === 'partial'
      ? `is partial: ${counted(unread.length, 'scope')} unread.`
      : 'is complete.';

  return [outcome, ...unpublished].join(' ');
}
