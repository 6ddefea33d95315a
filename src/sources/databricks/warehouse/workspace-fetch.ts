import type { ServiceNames } from '../../../network/failures.js';
import { sendRequest } from '../../../network/send-request.js';
import { parseJson } from '../../../text/json.js';
import { truncate } from '../../../text/phrases.js';
import type { Workspace } from '../config/workspace.js';

export interface HttpRequest {
  path: string;
  authorization?: string;
  /** With a form, the request is a POST. */
  form?: URLSearchParams;
}

export interface HttpReply {
  status: number;
  retryAfter: string | undefined;
  /** Parsed if it is JSON. Otherwise it is the text, such as a gateway's web page. */
  body: unknown;
}

export const ADDRESS_CURE = 'Check workspace_url and warehouse_id.';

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
    target: workspaceNames(origin),
  });

  return { status, retryAfter: headers['retry-after'], body: parseJson(body) ?? body };
}

/** These tell a unified host which workspace is meant. Databricks' own clients use either one. */
export function routingHeaders({ workspaceId }: Workspace): Record<string, string> {
  return workspaceId === undefined
    ? {}
    : { 'x-databricks-org-id': workspaceId, 'x-databricks-workspace-id': workspaceId };
}

export function workspaceNames(origin: string): ServiceNames {
  return { name: origin, addressKey: 'workspace_url', caKey: 'ca_certificate_path' };
}

/** Quotes the first line of an error that Databricks gave, as a sentence. */
export function quoteDatabricks(redacted: string, maxLength: number): string {
  const [line = ''] = redacted.trim().split('\n');
  const sentence = truncate(line, maxLength);

  return `Databricks said: ${sentence}${/[.?…]$/.test(sentence) ? '' : '.'}`;
}
