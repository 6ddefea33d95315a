import type { Problem } from '../../server/api-types.js';
import { address, type QueryParams } from '../navigation/addresses.js';

export class ApiError extends Error {
  /** 0 when the server did not answer. */
  readonly status: number;

  constructor(message: string, status: number, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

export function get<Answer>(
  path: string,
  query: QueryParams,
  signal: AbortSignal,
): Promise<Answer> {
  return request(address(path, query), { signal });
}

export function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  const headers = { 'content-type': 'application/json' };

  return request(path, { method: 'POST', headers, body: JSON.stringify(body) });
}

export function remove(path: string): Promise<unknown> {
  return request(path, { method: 'DELETE' });
}

async function request<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(`/api${path}`, init).catch((cause: unknown) => {
    throw new ApiError('lakemap is not answering. Check that it is still running.', 0, { cause });
  });

  if (response.ok) return response.json();

  // A proxy in front of lakemap may answer with a page of its own.
  const problem: Partial<Problem> = await response.json().catch(() => ({}));

  throw new ApiError(problem.detail ?? `The server answered ${response.status}.`, response.status);
}
