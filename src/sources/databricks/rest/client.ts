import { setTimeout as sleep } from 'node:timers/promises';
import type { LimitFunction } from 'p-limit';
import { z } from 'zod';
import { collect } from '../../../model/collections.js';
import { isKind, LakemapError } from '../../../model/errors.js';
import { classifyHttpStatus } from '../../../network/http-statuses.js';
import { PageTokens } from '../../../network/page-tokens.js';
import { type RetryPolicy, withRetries } from '../../../network/retries.js';
import { isolatingFaults } from '../../../network/service-fault.js';
import { waitFor } from '../../../network/waiting.js';
import type { Workspace } from '../config/workspace.js';
import type { ListPage } from '../rest-lists.js';
import { authenticatedGet } from '../warehouse/authenticated-get.js';
import type { ConnectionParts } from '../warehouse/connection.js';
import { quoteDatabricks } from '../warehouse/workspace-fetch.js';

export const UNITY_API = '/api/2.1/unity-catalog';

export interface RestCall {
  path: string;
  query?: Record<string, string | undefined>;
  /** Starts the sentence of an error. */
  doing: string;
}

export interface ListCall extends RestCall {
  /** The member of the reply that holds the entries. */
  list: string;
  /** The parameters to send with a page token, if they differ from `query`. */
  laterQuery?: RestCall['query'];
  /** A simple call. If it is answered while the list keeps failing, the service is not down. */
  control?: RestCall;
}

/** What one worker's requests to one workspace share. */
export interface RequestThrottle {
  limit: LimitFunction;
  /** When one request is throttled, all of them wait until this time. */
  quietUntil: number;
}

const RETRIES: RetryPolicy = {
  busy: { attempts: 4, firstPauseMs: 500 },
  transient: { attempts: 3, firstPauseMs: 250 },
  longestPauseMs: 60_000,
};

const QUEUE = { ms: 1_800_000, subject: 'Waiting for other requests to the workspace' };

const jsonObject = z.record(z.string(), z.unknown());
type JsonObject = z.output<typeof jsonObject>;

const errorReply = z.object({ message: z.string().min(1) });

/** An empty list is left out of its page. */
const listPage = z.object({
  entries: z.array(z.unknown()).nullish(),
  next_page_token: z.string().nullish(),
  has_next_page: z.boolean().nullish(),
});

/** A workspace's REST API. Every error that it throws is classified. */
export class RestClient {
  readonly #workspace: Workspace;
  readonly #parts: ConnectionParts;
  readonly #traffic: RequestThrottle;

  constructor(workspace: Workspace, parts: ConnectionParts, traffic: RequestThrottle) {
    this.#workspace = workspace;
    this.#parts = parts;
    this.#traffic = traffic;
  }

  get concurrency(): number {
    return this.#traffic.limit.concurrency;
  }

  get(call: RestCall): Promise<JsonObject> {
    const send = (): Promise<JsonObject> =>
      withRetries(
        RETRIES,
        () => this.#request(call),
        (ms, error) => this.#backOff(ms, error),
      );

    return waitFor(this.#traffic.limit(send), this.#parts.watcher, QUEUE);
  }

  async page(call: ListCall, token?: string): Promise<ListPage> {
    const query = token ? { ...(call.laterQuery ?? call.query), page_token: token } : call.query;
    const { control } = call;

    const get = (): Promise<JsonObject> => this.get({ ...call, query });
    const body = await (control
      ? isolatingFaults(get, () => this.get(control), isServerError)
      : get());

    const page = listPage.safeParse({ ...body, entries: body[call.list] }).data;
    if (page === undefined) {
      throw new LakemapError('transient', `${call.doing} gave a reply that is not a list.`);
    }

    const next = (page.has_next_page !== false && page.next_page_token) || undefined;

    return { entries: page.entries ?? [], next };
  }

  /** A page can be empty and still have a token. */
  async *pages(call: ListCall, first?: ListPage): AsyncGenerator<ListPage> {
    const tokens = new PageTokens(call.doing);

    let page = first ?? (await this.page(call));
    yield page;

    while (page.next !== undefined) {
      page = await this.page(call, tokens.follow(page.next));
      yield page;
    }
  }

  /** A token can expire before a run is resumed. The list then starts again. */
  async pageOrFirst(call: ListCall, token: string | undefined): Promise<ListPage> {
    try {
      return await this.page(call, token);
    } catch (error) {
      if (token && statusOf(error) === 400) return this.page(call);

      throw error;
    }
  }

  async all(call: ListCall): Promise<unknown[]> {
    return (await collect(this.pages(call))).flatMap(({ entries }) => entries);
  }

  async #backOff(ms: number, error: LakemapError): Promise<void> {
    if (error.kind !== 'busy') return this.#pause(ms);

    this.#parts.watcher.waiting(error.message);
    this.#traffic.quietUntil = Math.max(this.#traffic.quietUntil, Date.now() + ms);
  }

  async #pause(ms: number): Promise<void> {
    const { signal } = this.#parts.watcher;

    signal.throwIfAborted();
    if (ms > 0) await sleep(ms, undefined, { signal });
  }

  async #request({ path, query = {}, doing }: RestCall): Promise<JsonObject> {
    await this.#pause(this.#traffic.quietUntil - Date.now());

    // URLSearchParams would write a space as "+", which not every endpoint understands.
    const search = Object.entries(query)
      .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${encodeURIComponent(value)}`))
      .join('&');

    const { status, retryAfter, body } = await authenticatedGet(
      this.#workspace,
      this.#parts,
      search ? `${path}?${search}` : path,
    );

    if (status === 200) {
      const answer = jsonObject.safeParse(body);
      if (answer.success) return answer.data;

      throw new LakemapError(
        'transient',
        `${doing} gave a reply that is not JSON. Check any proxy in front of the workspace. On a unified host, workspace_url needs the ?o= of the workspace.`,
      );
    }

    const said = errorReply.safeParse(body).data?.message;
    const detail = said ? ` ${quoteDatabricks(this.#parts.secrets.redact(said), 200)}` : '';
    const cause = { status };

    if (status === 403) {
      throw new LakemapError('denied', `${doing} was denied (HTTP ${status}).${detail}`, { cause });
    }

    const { kind, message, retryAfterMs } = classifyHttpStatus(status, retryAfter, doing);

    throw kind === 'invalid'
      ? new LakemapError('missing', `${doing} failed with HTTP ${status}.${detail}`, { cause })
      : new LakemapError(kind, message + detail, { cause, retryAfterMs });
  }
}

/** The HTTP status behind an error, if the service answered at all. */
export function statusOf(error: unknown): number | undefined {
  return z.object({ cause: z.object({ status: z.number() }) }).safeParse(error).data?.cause.status;
}

/** The service answered with a server error, which can mean one broken object or an outage. */
export function isServerError(error: unknown): error is LakemapError {
  return isKind(error, 'transient') && statusOf(error) !== undefined;
}
