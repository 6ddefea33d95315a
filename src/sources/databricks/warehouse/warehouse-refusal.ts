import { ConnectionError } from '../../../network/connection-error.js';
import type { Workspace } from '../config/workspace.js';
import type { AccessToken } from './tokens.js';
import { fetchFromWorkspace } from './workspace-fetch.js';

/** Anyone who is signed in may ask this. */
const WHO_AM_I = '/api/2.0/preview/scim/v2/Me';

/** A bad token and a missing right both come back as 403, so a second request tells them apart. */
export async function explainRefusal(
  workspace: Workspace,
  token: AccessToken | undefined,
  status: number,
): Promise<ConnectionError> {
  const { origin, warehouseId } = workspace;

  if (status === 403 && token && (await isSignedIn(workspace, token))) {
    return new ConnectionError('invalid', {
      failure: 'permission',
      problem: `${origin} knows the credential, but refused it the warehouse ${warehouseId} (HTTP 403).`,
      cure: 'Ask an admin to give its principal CAN USE on the warehouse, and the Databricks SQL access entitlement.',
    });
  }

  return new ConnectionError('invalid', {
    failure: 'login',
    problem: `${origin} refused the credential (HTTP ${status}).`,
    cure: `Check that it is for this workspace and has not expired, and that its principal has CAN USE on the warehouse ${warehouseId}.`,
  });
}

async function isSignedIn(workspace: Workspace, { value }: AccessToken): Promise<boolean> {
  const request = { path: WHO_AM_I, authorization: `Bearer ${value}` };

  return fetchFromWorkspace(workspace, request).then(
    ({ status }) => status === 200,
    () => false,
  );
}
