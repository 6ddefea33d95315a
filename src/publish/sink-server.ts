import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { LakemapError } from '../model/errors.js';
import { ConnectionError } from '../network/connection-error.js';
import type { ServiceNames } from '../network/failures.js';
import { classifyHttpStatus, isRetryableStatus } from '../network/http-statuses.js';
import { withRetries } from '../network/retries.js';
import { type OutboundRequest, type Reply, sendRequest } from '../network/send-request.js';
import type { TlsSettings } from '../network/trust.js';
import { waitFor } from '../network/waiting.js';
import { parseJson } from '../text/json.js';
import { truncate } from '../text/phrases.js';
import { ServerFault, type SinkParts } from './sink.js';

export interface SinkServerSettings {
  /** Paths are added to it. It does not end in a slash. */
  url: string;
  target: ServiceNames;
  headers: Record<string, string>;
  timeoutMs: number;
  tls: TlsSettings;
  /** How many times a failed request is sent again, before the step's own retries. */
  retries: number;
  /** If given, only these statuses are retried. */
  retriedStatuses?: number[];
}

export type ServerRequest = Pick<OutboundRequest, 'method' | 'headers' | 'body'> & { path: string };

const errorBody = z.object({ message: z.string() });

/** The HTTP server behind a sink. */
export class SinkServer {
  readonly #settings: SinkServerSettings;
  readonly #parts: SinkParts;

  constructor(settings: SinkServerSettings, parts: SinkParts) {
    this.#settings = settings;
    this.#parts = parts;
  }

  /** An outage, throttling and a refused login are thrown. Any other status is a reply. */
  request(request: ServerRequest): Promise<Reply> {
    const { retries, retriedStatuses } = this.#settings;
    const { watcher } = this.#parts;
    const backoff = { attempts: retries + 1, firstPauseMs: 200 };
    let reply: Reply | undefined;

    const shouldRetry = (): boolean => !reply || (retriedStatuses?.includes(reply.status) ?? true);

    return withRetries(
      { busy: backoff, transient: backoff, longestPauseMs: 30_000, shouldRetry },
      async () => {
        reply = undefined;
        reply = await this.#send(request);

        return this.#checked(reply);
      },
      (ms) => waitFor(sleep(ms, undefined, { signal: watcher.signal }), watcher),
    );
  }

  /** The status and the server's own explanation, redacted and cut short. */
  reasonOf({ status, body }: Reply): string {
    const said = errorBody.safeParse(parseJson(body)).data?.message ?? body;
    const gist = truncate(this.#parts.secrets.redact(said).replace(/\s+/g, ' ').trim(), 300);

    return gist ? `HTTP ${status}: ${gist}` : `HTTP ${status}`;
  }

  /** The error for a reply that did not come from the expected kind of server. */
  unrecognised({ status }: Pick<Reply, 'status'>, expected: string): LakemapError {
    const { name, addressKey } = this.#settings.target;

    return new LakemapError(
      'invalid',
      `${name} does not answer as ${expected} does (HTTP ${status}). Check the sink's ${addressKey}, and that no sign-in page or gateway answers in its place.`,
    );
  }

  #send({ path, method, headers, body }: ServerRequest): Promise<Reply> {
    const { url, target, timeoutMs, tls } = this.#settings;
    const { network, watcher } = this.#parts;

    watcher.requested();

    return waitFor(
      sendRequest(network, {
        url: url + path,
        method,
        headers: { 'content-type': 'application/json', ...this.#settings.headers, ...headers },
        body,
        timeoutMs,
        tls,
        target,
        signal: watcher.signal,
      }),
      watcher,
    );
  }

  #checked(reply: Reply): Reply {
    const { target, retriedStatuses } = this.#settings;
    const { status } = reply;

    if (status === 401) {
      throw new ConnectionError('invalid', {
        failure: 'login',
        problem: `${target.name} refused the credential (HTTP 401).`,
        cure: "Check the sink's token, and that it has not expired.",
      });
    }

    if (status >= 300 && status < 400) {
      throw new LakemapError(
        'invalid',
        `${target.name} redirects the request (HTTP ${status}), perhaps to a login page. Check ${target.addressKey}.`,
      );
    }

    if (isRetryableStatus(status)) {
      const doing = `The request to ${target.name}`;
      const error = classifyHttpStatus(status, reply.headers['retry-after'], doing);

      throw error.kind === 'transient'
        ? new ServerFault(error, status, this.reasonOf(reply))
        : error;
    }

    if (retriedStatuses?.includes(status)) {
      throw new LakemapError(
        'transient',
        `The request to ${target.name} failed with HTTP ${status}.`,
      );
    }

    return reply;
  }
}

export function isSuccess({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}
