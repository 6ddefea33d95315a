import { z } from 'zod';
import type { Secrets } from '../../../credentials/secrets.js';
import { LakemapError } from '../../../model/errors.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { PageTokens } from '../../../network/page-tokens.js';
import { waitFor } from '../../../network/waiting.js';
import type { Workspace } from '../config/workspace.js';
import { authenticatedGet } from './authenticated-get.js';
import type { ConnectionParts } from './connection.js';
import { Tokens } from './tokens.js';

const warehouse = z.object({
  id: z.string().regex(/^[\w-]+$/),
  name: z.string().catch(''),
  state: z.string().catch(''),
  cluster_size: z.string().catch(''),
  enable_serverless_compute: z.boolean().catch(false),
});

export type Warehouse = z.output<typeof warehouse>;

const page = z.object({
  warehouses: z.array(z.unknown()).default([]),
  next_page_token: z.string().nullish(),
});

const DENIED =
  'Listing warehouses was denied (HTTP 403). Ask an admin for the Databricks SQL access entitlement.';

/** A person is waiting, and a firewall can drop packets silently. */
const LISTING = { ms: 20_000, subject: 'Listing warehouses' };

/** The warehouses that the credential can see, with the quickest to answer first. */
export async function listWarehouses(workspace: Workspace, secrets: Secrets): Promise<Warehouse[]> {
  const done = new AbortController();
  const watcher: ReadWatcher = { signal: done.signal, alive() {}, requested() {}, waiting() {} };
  const parts = { tokens: new Tokens(workspace, secrets), secrets, watcher };

  const entries = await waitFor(readPages(workspace, parts), watcher, LISTING).finally(() =>
    done.abort(),
  );

  return entries
    .flatMap((entry) => warehouse.safeParse(entry).data ?? [])
    .filter(({ state }) => state !== 'DELETING' && state !== 'DELETED')
    .sort((a, b) => readiness(b) - readiness(a));
}

async function readPages(workspace: Workspace, parts: ConnectionParts): Promise<unknown[]> {
  const entries: unknown[] = [];
  const tokens = new PageTokens(LISTING.subject);
  let token = '';

  do {
    const query = token && `?${new URLSearchParams({ page_token: token })}`;
    const { status, body } = await authenticatedGet(
      workspace,
      parts,
      `/api/2.0/sql/warehouses${query}`,
    );
    const reply = status === 200 ? page.safeParse(body).data : undefined;

    if (status === 403) throw new LakemapError('denied', DENIED);
    if (reply === undefined) {
      const message = `${workspace.origin} gave no list of warehouses (HTTP ${status}).`;

      throw new LakemapError('transient', message);
    }

    entries.push(...reply.warehouses);
    token = tokens.follow(reply.next_page_token ?? '');
  } while (token);

  return entries;
}

/** A running warehouse costs nothing extra to use, and a serverless one starts in seconds. */
function readiness({ state, enable_serverless_compute: isServerless }: Warehouse): number {
  return (state === 'RUNNING' || state === 'STARTING' ? 2 : 0) + (isServerless ? 1 : 0);
}
