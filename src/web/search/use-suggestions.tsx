import { useEffect, useState } from 'react';
import type { SearchResult, TableEntry } from '../../server/api-types.js';
import { iconOfType } from '../components/icon.js';
import { TableName } from '../components/table-link.js';
import { useSearch } from '../data/queries.js';
import { inWords } from '../text/format.js';
import type { ComboboxOption } from './combobox.js';

const PAUSE_MS = 80;
const MOST_SUGGESTIONS = 7;

interface Suggestions {
  result: SearchResult | undefined;
  isStale: boolean;
  /** Why there is no result. */
  message: string | undefined;
}

export function useSuggestions(typed: string | undefined): Suggestions {
  const text = typed?.trim() ?? '';
  const [asked, setAsked] = useState('');
  const search = useSearch(asked, MOST_SUGGESTIONS);

  useEffect(() => {
    const timer = setTimeout(() => setAsked(text), PAUSE_MS);

    return () => clearTimeout(timer);
  }, [text]);

  const result = asked === '' ? undefined : search.data;

  return {
    result,
    isStale: asked !== text || search.isPending || search.isPlaceholderData,
    message: result ? undefined : (search.error?.message ?? 'Searching…'),
  };
}

export function tableChoice(table: TableEntry, onPick: (name: string) => void): ComboboxOption {
  return {
    key: `table ${table.full_name}`,
    icon: iconOfType(table.table_type),
    content: <TableName name={table.full_name} />,
    note: inWords(table.table_type),
    choose: () => onPick(table.full_name),
  };
}
