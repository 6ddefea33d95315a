import type { SearchResult } from '../../server/api-types.js';
import { useSearch } from '../data/queries.js';
import type { Suggestions } from './combobox.js';
import { useSettled } from './use-settled.js';

const PAUSE_MS = 80;
const MOST_SUGGESTIONS = 7;

/** Searches the map's tables and columns for what is being typed. */
export function useTableSuggestions(
  text: string,
  suggest: (result: SearchResult) => Suggestions,
): Suggestions {
  const asked = useSettled(text, PAUSE_MS);
  const { data, error, isPending, isPlaceholderData } = useSearch(asked, MOST_SUGGESTIONS);
  const isStale = asked !== text || isPending || isPlaceholderData;

  return asked !== '' && data
    ? { ...suggest(data), isStale }
    : { choices: [], message: error?.message ?? 'Searching…', isStale };
}
