import { z } from 'zod';
import type { Secrets } from '../../../credentials/secrets.js';
import { LakemapError } from '../../../model/errors.js';
import { truncate } from '../../../text/phrases.js';
import type { EntraPrincipal, ServicePrincipal } from '../config/credential.js';
import type { Workspace } from '../config/workspace.js';
import { discoverTokenPath, fetchForSignIn } from './token-endpoint.js';
import type { HttpReply } from './workspace-fetch.js';

export interface IssuedToken {
  value: string;
  lifeMs: number;
}

/** Azure Databricks has this application id in every tenant. */
const AZURE_DATABRICKS_SCOPE = '2ff814a6-3304-4ab8-85cb-cd0e6f879c1d/.default';

const GRANT = { grant_type: 'client_credentials' };
const REFUSALS = [400, 401, 403];

/** A token is printable ASCII, since it is sent in a header. */
export const accessToken = z.string().regex(/^[!-~]+$/);

const tokenReply = z.object({
  access_token: accessToken,
  expires_in: z.coerce.number().positive().catch(3600),
});

const entraRefusal = z.object({ error_description: z.string() });

export async function tokenFromWorkspace(
  { clientId, clientSecret }: ServicePrincipal,
  workspace: Workspace,
  secrets: Secrets,
): Promise<IssuedToken> {
  const reply = await fetchForSignIn(workspace, {
    path: await discoverTokenPath(workspace),
    authorization: basic(clientId, clientSecret, secrets),
    form: new URLSearchParams({ ...GRANT, scope: 'all-apis' }),
  });

  if (REFUSALS.includes(reply.status)) {
    throw new LakemapError(
      'invalid',
      `${workspace.origin} refused the service principal ${clientId} (HTTP ${reply.status}). Check client_id and client_secret, and that the secret has not expired.`,
    );
  }

  return tokenIn(reply, workspace.origin, 'workspace_url');
}

export async function tokenFromEntra(
  { clientId, clientSecret, tenantId, authority }: EntraPrincipal,
  workspace: Workspace,
  secrets: Secrets,
): Promise<IssuedToken> {
  const entra = { ...workspace, origin: authority };

  const reply = await fetchForSignIn(entra, {
    path: `/${tenantId}/oauth2/v2.0/token`,
    // Entra percent-decodes the id and the secret, and its secrets can hold "+".
    authorization: basic(encodeURIComponent(clientId), encodeURIComponent(clientSecret), secrets),
    form: new URLSearchParams({ ...GRANT, client_id: clientId, scope: AZURE_DATABRICKS_SCOPE }),
  });

  if (REFUSALS.includes(reply.status)) {
    const description = entraRefusal.safeParse(reply.body).data?.error_description ?? '';
    const [reason] = secrets.redact(description).split(/\s*(?:\n|Trace ID:)/);
    const said = reason ? ` It said: ${truncate(reason, 300)}` : '';

    throw new LakemapError(
      'invalid',
      `Entra refused the service principal ${clientId} (HTTP ${reply.status}). Check the client_id, client_secret and tenant_id of azure_auth, and that the secret has not expired.${said}`,
    );
  }

  return tokenIn(reply, authority, 'tenant_id and AZURE_AUTHORITY_HOST');
}

function basic(user: string, password: string, secrets: Secrets): string {
  const encoded = Buffer.from(`${user}:${password}`).toString('base64');
  secrets.add(encoded);

  return `Basic ${encoded}`;
}

function tokenIn({ status, body }: HttpReply, issuer: string, setting: string): IssuedToken {
  const token = tokenReply.safeParse(body).data;
  if (token) return { value: token.access_token, lifeMs: token.expires_in * 1000 };

  throw new LakemapError(
    'invalid',
    `${issuer} answered a sign-in with no token (HTTP ${status}). Check ${setting}.`,
  );
}
