import pMap from 'p-map';
import { z } from 'zod';
import { isKind, LakemapError } from '../../../model/errors.js';
import type { Answer } from '../../../model/reads.js';
import { describeFault } from '../rows/cells.js';
import { isServerError, type RestClient, statusOf } from './client.js';

/** Server errors count as an outage only on more than this many objects, and on most of them. */
const FEW = 3;

/** Makes a call for each object, several at a time. The answers come in the objects' order. */
export async function askEach<Item, Value>(
  client: RestClient,
  items: Item[],
  ask: (item: Item) => Promise<Value>,
): Promise<[Item, Answer<Value>][]> {
  const answers = await pMap(
    items,
    async (item): Promise<[Item, Answer<Value>]> => [item, await toAnswer(ask(item))],
    { concurrency: client.concurrency },
  );

  const serverErrors = answers.flatMap(([, answer]) =>
    answer.state === 'failed' && answer.error.kind === 'transient' ? answer.error : [],
  );
  if (serverErrors.length > Math.max(FEW, items.length / 2)) throw serverErrors[0];

  return answers;
}

async function toAnswer<Value>(asking: Promise<Value>): Promise<Answer<Value>> {
  try {
    return { state: 'given', value: await asking };
  } catch (error) {
    if (error instanceof z.ZodError) {
      const message = `The reply made no sense (${describeFault(error)}).`;

      return { state: 'failed', error: new LakemapError('invalid', message) };
    }

    if (statusOf(error) === 404) return { state: 'gone' };
    if (isKind(error, 'denied')) return { state: 'denied', error };
    if (isKind(error, 'missing') || isServerError(error)) return { state: 'failed', error };

    throw error;
  }
}
