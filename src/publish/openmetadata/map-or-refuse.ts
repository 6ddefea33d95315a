import pMap from 'p-map';
import { BatchRefused } from '../sink.js';

export interface Refusal {
  refused: string;
}

const REQUESTS_AT_ONCE = 8;

/**
 * Processes items concurrently, where there is no bulk endpoint, and returns a result or a refusal
 * for each, in order. On an outage it waits for the requests in flight, and then throws.
 */
export async function mapOrRefuse<Item, Result>(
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
