import { z } from 'zod';
import { ConnectionError, type Diagnosis } from '../../../network/connection-error.js';
import type { Workspace } from '../config/workspace.js';
import { loginCommand } from './cli-tokens.js';
import { fetchFromWorkspace, type HttpReply } from './workspace-fetch.js';

/** What a 401 or 403 is about. Databricks answers 403 for a bad token and a missing grant alike. */
type Refused = 'token' | 'object' | 'unclear';

const field = z.string().catch('');

/** The error fields of REST, SCIM and OAuth. A body that is no object has none of them. */
const errorBody = z
  .object({ error_code: field, message: field, detail: field, error: field })
  .catch({ error_code: '', message: '', detail: '', error: '' });

const BAD_TOKEN = [
  /\b(invalid|expired) (\w+ ){0,2}(token|jwt)\b/i,
  /\b(token|jwt) (\w+ ){0,2}(invalid|not valid|expired|expiring|revoked)\b/i,
  /\b(TokenExpired|ExpiredJwt)Exception\b/,
];

const BAD_TOKEN_CODE = /^(UNAUTHENTICATED|INVALID_TOKEN|TOKEN_EXPIRED)$/i;

/** Names in a message are ignored, since a table can be called `expired token`. */
const QUOTED_NAME = /'[^']*'|`[^`]*`/g;

/** Anyone who is signed in may ask this. */
const WHO_AM_I = '/api/2.0/preview/scim/v2/Me';

export function whatWasRefused({ status, body }: HttpReply): Refused | undefined {
  if (status === 401) return 'token';
  if (status !== 403) return undefined;

  const { error_code: code, message, detail, error } = errorBody.parse(body);
  const text = typeof body === 'string' ? body : `${message}\n${detail}\n${error}`;
  const prose = text.replace(QUOTED_NAME, '');

  if (BAD_TOKEN_CODE.test(code || error) || BAD_TOKEN.some((sign) => sign.test(prose))) {
    return 'token';
  }

  return code === 'PERMISSION_DENIED' || detail ? 'object' : 'unclear';
}

export function loginFailure(workspace: Workspace, status: number): ConnectionError {
  return new ConnectionError('invalid', {
    failure: 'login',
    problem: `${workspace.origin} refused the credential as invalid or expired (HTTP ${status}).`,
    cure: cureFor(workspace),
  });
}

/** A warehouse's 403 gives no reason, so a second request tells a bad token from a missing right. */
export async function explainWarehouseRefusal(
  workspace: Workspace,
  token: string | undefined,
  status: number,
): Promise<Diagnosis> {
  const { origin, warehouseId } = workspace;
  const isSignedIn = status === 403 && token !== undefined && (await isValid(workspace, token));

  return isSignedIn
    ? {
        failure: 'permission',
        problem: `${origin} knows the credential, but refused it the warehouse ${warehouseId} (HTTP 403).`,
        cure: 'Ask an admin to give its principal CAN USE on the warehouse, and the Databricks SQL access entitlement.',
      }
    : {
        failure: 'login',
        problem: `${origin} refused the credential (HTTP ${status}).`,
        cure: `Check that it is for this workspace and has not expired, and that its principal has CAN USE on the warehouse ${warehouseId}.`,
      };
}

function isValid(workspace: Workspace, token: string): Promise<boolean> {
  return fetchFromWorkspace(workspace, { path: WHO_AM_I, authorization: `Bearer ${token}` }).then(
    ({ status }) => status === 200,
    () => false,
  );
}

function cureFor({ credential, origin }: Workspace): string {
  if (credential.kind === 'token') return 'Make a new token in this workspace.';
  if (credential.kind === 'cli') return `Run \`${loginCommand(credential, origin)}\`.`;

  return `Check that the service principal ${credential.clientId} has been added to this workspace.`;
}
