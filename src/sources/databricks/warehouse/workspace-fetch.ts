import { rootCertificates } from 'node:tls';
import type { Workspace } from '../../../config/databricks-workspace.js';
import { classifyNetworkError } from './http-errors.js';

export interface HttpRequest {
  path: string;
  authorization: string;
  /** With a form, the request is a POST. */
  form?: URLSearchParams;
}

export interface HttpReply {
  status: number;
  retryAfter: string | null;
  /** Undefined unless it is JSON. A gateway can answer with a page. */
  body: unknown;
}

const REQUEST_TIMEOUT_MS = 60_000;

/** One HTTPS request to a workspace. It throws only if there is no answer. */
export async function fetchFromWorkspace(
  { origin, caCertificate }: Workspace,
  { path, authorization, form }: HttpRequest,
): Promise<HttpReply> {
  const { Agent, fetch } = await import('undici');
  const dispatcher = new Agent({
    connect: caCertificate ? { ca: [caCertificate, ...rootCertificates] } : {},
  });

  try {
    const response = await fetch(`${origin}${path}`, {
      method: form ? 'POST' : 'GET',
      headers: { authorization, 'user-agent': 'lakemap' },
      body: form,
      redirect: 'manual',
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      dispatcher,
    });

    return {
      status: response.status,
      retryAfter: response.headers.get('retry-after'),
      body: await response.json().catch(() => undefined),
    };
  } catch (error) {
    throw classifyNetworkError(error instanceof Error ? (error.cause ?? error) : error, origin);
  } finally {
    await dispatcher.destroy();
  }
}
