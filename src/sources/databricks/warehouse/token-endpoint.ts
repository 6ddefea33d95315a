import { z } from 'zod';
import { LakemapError } from '../../../model/errors.js';
import type { Workspace } from '../config/workspace.js';
import { classifyWorkspaceStatus } from './http-errors.js';
import { fetchFromWorkspace } from './workspace-fetch.js';

const USUAL_PATH = '/oidc/v1/token';
const ACCOUNT_PLACEHOLDER = '{account_id}';

const hostConfig = z.object({ oidc_endpoint: z.string(), account_id: z.string().nullish() });
const authorizationServer = z.object({ token_endpoint: z.string() });

/** Where a host issues OAuth tokens. A unified host does so at a path that names the account. */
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

/** Undefined for an address on another host, since the client's secret is sent to no other. */
function pathOn({ origin }: Workspace, address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;

  return url?.origin === origin ? url.pathname.replace(/\/+$/, '') : undefined;
}

/** Undefined if the host has none, as older ones do not. */
async function readPublicDocument(workspace: Workspace, path: string): Promise<unknown> {
  const { status, retryAfter, body } = await fetchFromWorkspace(workspace, {
    path,
    authorization: '',
  });
  if (status === 200) return body;

  const fault = classifyWorkspaceStatus(status, retryAfter, `Signing in to ${workspace.origin}`);
  if (fault.kind !== 'invalid') throw fault;

  return undefined;
}
