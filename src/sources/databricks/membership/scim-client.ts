import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { isKind, LakemapError } from '../../../model/errors.js';
import type { Principal } from '../../../model/principals.js';
import { waitFor } from '../../../network/waiting.js';
import type { Workspace } from '../config/workspace.js';
import type { ConnectionParts } from '../warehouse/connection.js';
import { classifyWorkspaceStatus } from '../warehouse/http-errors.js';
import { isRefusal, REQUEST, signedGet } from '../warehouse/signed-get.js';
import { SCIM_REPLIES } from './scim-replies.js';

export type ScimList = 'Groups' | 'Users' | 'ServicePrincipals';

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

const ATTEMPTS = { busy: 7, transient: 3 };
const FIRST_PAUSE_MS = { busy: 1000, transient: 250 };
const LONGEST_PAUSE_MS = 90_000;

/** An empty list is left out of its page. */
const page = z.object({
  Resources: z.array(z.unknown()).nullish(),
  totalResults: z.number().optional().catch(undefined),
});

interface Request<Reply> {
  path: string;
  /** Starts the sentence of an error. */
  doing: string;
  reply: z.ZodType<Reply>;
  /** What a 404 stands for, where it is no error. */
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

  /** With its members. Null if it has been deleted since it was listed. */
  group(id: string): Promise<Principal | null> {
    return this.#get({
      path: `Groups/${encodeURIComponent(id)}`,
      doing: `Reading the group ${id} over SCIM`,
      reply: SCIM_REPLIES.Groups,
      ifGone: null,
    });
  }

  /** Whatever keeps the reply from being had is thrown as `denied`. */
  async #get<Reply>(request: Request<Reply>): Promise<Reply> {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.#send(request);
      } catch (error) {
        if (isKind(error, 'invalid')) throw new LakemapError('denied', error.message);
        if (!isKind(error, 'busy', 'transient')) throw error;

        const kind = error.kind === 'busy' ? 'busy' : 'transient';
        const pause = error.retryAfterMs ?? FIRST_PAUSE_MS[kind] * 2 ** (attempt - 1);

        if (attempt >= ATTEMPTS[kind] || pause > LONGEST_PAUSE_MS) {
          throw new LakemapError('denied', `${error.message} Harvest again later.`);
        }

        this.#parts.watcher.waiting(error.message);
        this.#nextRequestAt = Date.now() + Math.max(pause, REQUEST_INTERVAL_MS);
      }
    }
  }

  async #send<Reply>({ path, doing, reply, ifGone }: Request<Reply>): Promise<Reply> {
    await this.#awaitTurn();

    const { status, retryAfter, body } = await signedGet(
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

    if (isRefusal(status)) {
      throw new LakemapError('denied', `${doing} was denied (HTTP ${status}). ${SCIM_CURE}`);
    }

    const fault = classifyWorkspaceStatus(status, retryAfter, doing);

    throw fault.kind === 'invalid'
      ? new LakemapError('denied', `${doing} failed with HTTP ${status}. ${SCIM_CURE}`)
      : fault;
  }

  async #awaitTurn(): Promise<void> {
    const { watcher } = this.#parts;
    const pause = this.#nextRequestAt - Date.now();

    if (pause > 0) {
      await waitFor(sleep(pause, undefined, { signal: watcher.signal }), watcher, REQUEST);
    }

    this.#nextRequestAt = Date.now() + REQUEST_INTERVAL_MS;
  }
}
