import { asLoginFailure } from '../../../network/connection-error.js';
import { waitFor } from '../../../network/waiting.js';
import type { Workspace } from '../config/workspace.js';
import type { ConnectionParts } from './connection.js';
import { loginFailure, whatWasRefused } from './refusals.js';
import { fetchFromWorkspace, type HttpReply } from './workspace-fetch.js';

const REQUEST = { ms: 120_000, subject: 'A request to the workspace' };

/** A replacement can expire too, while a request waits its turn. */
const MAX_SENDS = 3;

/** After one renewal, 403s that give no reason cause no other for this long. */
const TRUSTED_MS = 300_000;

/**
 * A GET with the current token. One that has expired is replaced, and the request sent again.
 * A refused login is thrown, so a 403 that comes back is about the object.
 */
export async function authenticatedGet(
  workspace: Workspace,
  { tokens, watcher }: ConnectionParts,
  path: string,
): Promise<HttpReply> {
  for (let sends = 1; ; sends += 1) {
    const token = await waitFor(tokens.current(), watcher, REQUEST).catch((error) => {
      throw asLoginFailure(error);
    });
    const request = { path, authorization: `Bearer ${token.value}` };

    watcher.requested();
    const reply = await waitFor(fetchFromWorkspace(workspace, request), watcher, REQUEST);
    const refused = whatWasRefused(reply);

    if (refused === 'token') {
      if (sends < MAX_SENDS && tokens.discard(token, token.wasAcceptedByRest)) continue;

      throw loginFailure(workspace, reply.status);
    }

    // Only trying a new token can show whether the old one had expired.
    if (refused === 'unclear' && Date.now() >= token.trustedUntil) {
      if (sends === 1 && tokens.discard(token, token.wasAcceptedByRest)) continue;

      token.trustedUntil = Date.now() + TRUSTED_MS;
    }

    if (reply.status === 200 || refused === 'object') token.wasAcceptedByRest = true;

    return reply;
  }
}
