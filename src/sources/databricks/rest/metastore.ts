import { z } from 'zod';
import { isKind, LakemapError } from '../../../model/errors.js';
import { getMetastoreSummary } from './calls.js';
import type { RestClient } from './client.js';

const summary = z.object({ name: z.string().min(1) });

/**
 * A failure is fatal, because without this name every table would be published under a wrong URN.
 */
export async function readMetastoreName(client: RestClient): Promise<string> {
  const refusal = (problem: string): LakemapError =>
    new LakemapError(
      'invalid',
      `include_metastore needs the name of the workspace's metastore. ${problem} Check that the workspace has one and that the credential may call its REST API, or remove that key.`,
    );

  const reply = await client.get(getMetastoreSummary()).catch((error: unknown) => {
    throw isKind(error, 'denied', 'missing') ? refusal(error.message) : error;
  });

  const name = summary.safeParse(reply).data?.name;
  if (name === undefined) throw refusal('Its summary gives none.');

  return name;
}
