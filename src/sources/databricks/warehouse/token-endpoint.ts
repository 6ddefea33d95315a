import { z } from 'zod';
import { LakemapError } from '../../../model/errors.js';
import { classifyHttpStatus, isRetryableStatus } from '../../../network/http-statuses.js';
import type { Workspace } from '../config/workspace.js';
import { fetchFromWorkspace, type HttpReply, type HttpRequest } from './workspace-fetch.js';

const USUAL_PATH = '/oidc/v1/token';
const ACCOUNT_PLACEHOLDER = '{account_id}';

const hostConfig = z.object({ oidc_endpoint: z.string(), account_id: z.string().nullish() });
const authorizationServer = z.object({ token_endpoint: z.string() });

/** The path at which a host issues OAuth tokens. On a unified host it includes the account. */
export async function discoverTokenPath(workspace: Workspace): Promise<string> {
  const config = hostConfig.safeParse(
    await readPublicDocument(workspace, '/.well-known/databricks-config'),
  ).data;

  const root = config && pathOn(workspace, issuerOf(config, workspace));
  if (root === undefined) return USUAL_PATH;

  const server = authorizationServer.safeParse(
    await readPublicDocument(workspace, `${root}/.well-known/oauth-authorization-server`),
  ).data;

  return (server && pathOn(workspace, server.token_endpoint)) ?? USUAL_PATH;
}

/** Sends one request of a sign-in. An outage or throttling is thrown, and any other status returned. */
export async function fetchForSignIn(issuer: Workspace, request: HttpRequest): Promise<HttpReply> {
  const reply = await fetchFromWorkspace(issuer, request);
  if (!isRetryableStatus(reply.status)) return reply;

  throw classifyHttpStatus(reply.status, reply.retryAfter, `Signing in to ${issuer.origin}`);
}

function issuerOf(config: z.output<typeof hostConfig>, { origin, accountId }: Workspace): string {
  const account = accountId ?? config.account_id;

  if (!account && config.oidc_endpoint.includes(ACCOUNT_PLACEHOLDER)) {
    throw new LakemapError(
      'invalid',
      `${origin} serves several accounts, and signing in needs the id of yours. Give it as ?a= in workspace_url, as DATABRICKS_ACCOUNT_ID, or as account_id in the profile.`,
    );
  }

  return config.oidc_endpoint.replaceAll(ACCOUNT_PLACEHOLDER, account ?? '');
}

/** Undefined for an address on another host, which must never be sent the client's secret. */
function pathOn({ origin }: Workspace, address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;

  return url?.origin === origin ? url.pathname.replace(/\/+$/, '') : undefined;
}

/** Undefined if the host lacks the document, as older ones do. */
async function readPublicDocument(workspace: Workspace, path: string): Promise<unknown> {
  const { status, body } = await fetchForSignIn(workspace, { path });

  return status === 200 ? body : undefined;
}
