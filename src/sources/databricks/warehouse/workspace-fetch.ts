import { sendRequest } from '../../../network/send-request.js';
import type { Workspace } from '../config/workspace.js';
import { targetOf } from './http-errors.js';

export interface HttpRequest {
  path: string;
  authorization: string;
  /** With a form, the request is a POST. */
  form?: URLSearchParams;
}

export interface HttpReply {
  status: number;
  retryAfter: string | null;
  /** Text unless it is JSON. A gateway can answer with a page. */
  body: unknown;
}

const REQUEST_TIMEOUT_MS = 60_000;

/** One request to a workspace. It throws only if there is no answer. */
export async function fetchFromWorkspace(
  workspace: Workspace,
  { path, authorization, form }: HttpRequest,
): Promise<HttpReply> {
  const { origin, caCertificate, network } = workspace;

  const { status, headers, body } = await sendRequest(network, {
    url: `${origin}${path}`,
    method: form ? 'POST' : 'GET',
    headers: {
      ...(authorization && { authorization }),
      ...(form
        ? { 'content-type': 'application/x-www-form-urlencoded' }
        : routingHeaders(workspace)),
    },
    body: form?.toString(),
    timeoutMs: REQUEST_TIMEOUT_MS,
    tls: { caCertificate },
    target: targetOf(origin),
  });

  return { status, retryAfter: headers['retry-after'] ?? null, body: parseJson(body) };
}

/** One host can serve several workspaces, and must then be told which is meant. Databricks' clients use either header. */
export function routingHeaders({ workspaceId }: Workspace): Record<string, string> {
  return workspaceId === undefined
    ? {}
    : { 'x-databricks-org-id': workspaceId, 'x-databricks-workspace-id': workspaceId };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
