import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { isKind, LakemapError } from '../../../model/errors.js';
import type { Principal } from '../../../model/principals.js';
import { classifyHttpStatus, isRetryableStatus } from '../../../network/http-statuses.js';
import { type RetryPolicy, withRetries } from '../../../network/retries.js';
import { waitFor } from '../../../network/waiting.js';
import type { Workspace } from '../config/workspace.js';
import { authenticatedGet } from '../warehouse/authenticated-get.js';
import type { ConnectionParts } from '../warehouse/connection.js';
import { SCIM_REPLIES } from './scim-replies.js';

export type ScimList = keyof typeof SCIM_REPLIES;

export const SCIM_CURE =
  'Give scim the credential of a workspace admin, or use group_membership_table in its place.';

const ATTRIBUTES: Record<ScimList, string> = {
  Groups: 'id,displayName',
  Users: 'id,userName,displayName,emails',
  ServicePrincipals: 'id,applicationId,displayName',
};

const PAGE_SIZE = 100;

/** A workspace allows 255 requests a minute. */
const REQUEST_INTERVAL_MS = 250;

const RETRIES: RetryPolicy = {
  busy: { attempts: 7, firstPauseMs: 1000 },
  transient: { attempts: 3, firstPauseMs: 250 },
  longestPauseMs: 90_000,
};

/** An empty list is left out of its page. */
const page = z.object({
  Resources: z.array(z.unknown()).nullish(),
  totalResults: z.number().optional().catch(undefined),
});

interface ScimRequest<Reply> {
  path: string;
  /** Starts the sentence of an error. */
  doing: string;
  reply: z.ZodType<Reply>;
  /** The result to give for a 404, if that is not an error. */
  ifGone?: Reply;
}

/** Pages of a workspace's SCIM lists. It retries by itself, since an outage must not fail a run. */
export class ScimClient {
  readonly #workspace: Workspace;
  readonly #parts: ConnectionParts;
  #nextRequestAt = 0;

  constructor(workspace: Workspace, parts: ConnectionParts) {
    this.#workspace = workspace;
    this.#parts = parts;
  }

  /** `startIndex` counts from 1. */
  page(list: ScimList, startIndex: number): Promise<z.output<typeof page>> {
    const query = new URLSearchParams({
      startIndex: String(startIndex),
      count: String(PAGE_SIZE),
      attributes: ATTRIBUTES[list],
    });

    return this.#get({ path: `${list}?${query}`, doing: `Listing ${list} over SCIM`, reply: page });
  }

  /** Reads a group with its members. Null if it has been deleted since it was listed. */
  group(id: string): Promise<Principal | null> {
    return this.#get({
      path: `Groups/${encodeURIComponent(id)}`,
      doing: `Reading the group ${id} over SCIM`,
      reply: SCIM_REPLIES.Groups,
      ifGone: null,
    });
  }

  /** Every failure is thrown as `denied`, which costs only the group membership. */
  async #get<Reply>(request: ScimRequest<Reply>): Promise<Reply> {
    const backOff = (ms: number, { message }: LakemapError): void => {
      this.#parts.watcher.waiting(message);
      this.#nextRequestAt = Date.now() + Math.max(ms, REQUEST_INTERVAL_MS);
    };

    try {
      return await withRetries(RETRIES, () => this.#send(request), backOff);
    } catch (error) {
      if (isKind(error, 'invalid')) throw new LakemapError('denied', error.message);
      if (!isKind(error, 'busy', 'transient')) throw error;

      throw new LakemapError('denied', `${error.message} Harvest again later.`);
    }
  }

  async #send<Reply>({ path, doing, reply, ifGone }: ScimRequest<Reply>): Promise<Reply> {
    await this.#awaitTurn();

    const { status, retryAfter, body } = await authenticatedGet(
      this.#workspace,
      this.#parts,
      `/api/2.0/preview/scim/v2/${path}`,
    );

    if (status === 200) {
      const parsed = reply.safeParse(body);
      if (parsed.success) return parsed.data;

      throw new LakemapError('transient', `${doing} gave a reply that is not SCIM's.`);
    }

    if (status === 404 && ifGone !== undefined) return ifGone;

    if (isRetryableStatus(status)) throw classifyHttpStatus(status, retryAfter, doing);

    const outcome = status === 403 ? 'was denied (HTTP 403)' : `failed with HTTP ${status}`;

    throw new LakemapError('denied', `${doing} ${outcome}. ${SCIM_CURE}`);
  }

  async #awaitTurn(): Promise<void> {
    const { watcher } = this.#parts;
    const pause = this.#nextRequestAt - Date.now();

    if (pause > 0) await waitFor(sleep(pause, undefined, { signal: watcher.signal }), watcher);

    this.#nextRequestAt = Date.now() + REQUEST_INTERVAL_MS;
  }
}
