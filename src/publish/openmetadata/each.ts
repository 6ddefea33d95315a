import pMap from 'p-map';
import { BatchRefused } from '../sink.js';

export interface Refusal {
  refused: string;
}

const REQUESTS_AT_ONCE = 8;

/**
 * For what has no bulk call: works on several items at once, and gives a result or a refusal for
 * each, in order. After an outage, it waits for those in flight and throws.
 */
export async function each<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<(Result | Refusal)[]> {
  const outages: unknown[] = [];

  const attempt = async (item: Item): Promise<Result | Refusal> => {
    try {
      if (outages.length === 0) return await work(item);
    } catch (error) {
      if (error instanceof BatchRefused) return { refused: error.message };

      outages.push(error);
    }

    return { refused: 'It was not sent.' };
  };

  const results = await pMap(items, attempt, { concurrency: REQUESTS_AT_ONCE });
  if (outages.length > 0) throw outages[0];

  return results;
}

export function isRefusal(result: unknown): result is Refusal {
  return typeof result === 'object' && result !== null && 'refused' in result;
}
