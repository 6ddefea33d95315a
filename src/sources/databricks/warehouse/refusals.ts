import { z } from 'zod';
import { ConnectionError } from '../../../network/connection-error.js';
import type { Workspace } from '../config/workspace.js';
import { loginCommand } from './cli-tokens.js';
import type { HttpReply } from './workspace-fetch.js';

/** What a 401 or 403 turns away. Databricks answers 403 for a bad token and a missing grant alike. */
export type Refused = 'token' | 'object' | 'unclear';

const words = z.string().catch('');

/** REST's fields, SCIM's and OAuth's. A gateway's page is all message. */
const errorBody = z.preprocess(
  (body) => (typeof body === 'object' && body !== null && !Array.isArray(body) ? body : {}),
  z.object({ error_code: words, message: words, detail: words, error: words }),
);

const BAD_TOKEN = [
  /\b(invalid|expired) (\w+ ){0,2}(token|jwt)\b/i,
  /\b(token|jwt) (\w+ ){0,2}(invalid|not valid|expired|expiring|revoked)\b/i,
  /\b(TokenExpired|ExpiredJwt)Exception\b/,
];

const BAD_TOKEN_CODE = /^(UNAUTHENTICATED|INVALID_TOKEN|TOKEN_EXPIRED)$/i;

/** A table can be called `expired token`. */
const QUOTED_NAME = /'[^']*'|`[^`]*`/g;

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

function cureFor({ credential, origin }: Workspace): string {
  if (credential.kind === 'token') return 'Make a new token in this workspace.';
  if (credential.kind === 'cli') return `Run \`${loginCommand(credential, origin)}\`.`;

  return `Check that the service principal ${credential.clientId} has been added to this workspace.`;
}
