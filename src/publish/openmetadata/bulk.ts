import { z } from 'zod';
import { LakemapError } from '../../model/errors.js';
import { parseJson } from '../../text/json.js';
import { BatchRefused } from '../sink.js';
import type { OpenMetadataSession } from './session.js';

export interface Upsert {
  fqn: string;
  request: object;
}

const bulkResult = z.object({
  status: z.enum(['success', 'partialSuccess', 'failure']),
  numberOfRowsFailed: z.number().nullish(),
  failedRequest: z.array(z.object({ request: z.unknown() })).nullish(),
});

/**
 * Returns the FQNs that the server accepted. The caller sends the rest one by one, which works on
 * older servers and also reveals why a record failed.
 */
export async function putInBulk(
  { api, withoutBulk }: OpenMetadataSession,
  collection: string,
  upserts: Upsert[],
): Promise<Set<string>> {
  if (upserts.length === 0 || withoutBulk.has(collection)) return new Set();

  const reply = await api.send(
    'PUT',
    `/${collection}/bulk?async=false`,
    upserts.map(({ request }) => request),
    [400, 403, 404, 405],
  );

  if (reply.status === 403) {
    throw new LakemapError(
      'invalid',
      `The sink's token may not write ${collection} (${api.reasonOf(reply)}). Use the token of a bot that may, such as ingestion-bot.`,
    );
  }

  if (reply.status === 404 || reply.status === 405) withoutBulk.add(collection);

  const result = bulkResult.safeParse(parseJson(reply.body)).data;

  if (result === undefined) {
    if (reply.status === 400 && upserts.length > 1) throw new BatchRefused(api.reasonOf(reply));

    return new Set();
  }

  const failed = new Set(result.failedRequest?.map(({ request }) => request));
  const accepted = upserts.filter(({ fqn }) => !failed.has(fqn));

  // If a failure cannot be traced to a record, none of them can be taken as accepted.
  const failures = Math.max(
    failed.size,
    result.numberOfRowsFailed ?? 0,
    result.status === 'success' ? 0 : 1,
  );

  return new Set(upserts.length - accepted.length < failures ? [] : accepted.map(({ fqn }) => fqn));
}
