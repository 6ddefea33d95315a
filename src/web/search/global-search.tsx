import { type ReactNode, useEffect, useRef, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { SearchResult } from '../../server/api-types.js';
import { address, tableAddress } from '../navigation/addresses.js';
import { counted } from '../text/format.js';
import { Combobox, type ComboboxOption, type Suggestions } from './combobox.js';
import { otherResults } from './other-results.js';
import { tableChoice } from './table-picker.js';
import { useTableSuggestions } from './use-table-suggestions.js';

const MOST_OF_A_KIND = 3;

export function GlobalSearch(): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();

  const text = typed?.trim() ?? '';
  const suggestions = useTableSuggestions(text, (result) => suggest(result, text));

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches(
        'textarea, input:not([type=checkbox], [type=range])',
      );
      if (event.key !== '/' || event.metaKey || event.ctrlKey || isTyping) return;

      event.preventDefault();
      input.current?.focus();
    };

    document.addEventListener('keydown', focusOnSlash);

    return () => document.removeEventListener('keydown', focusOnSlash);
  }, []);

  return (
    <Combobox
      ref={input}
      label="Search tables and columns"
      shortcut="/"
      typed={typed}
      onType={setTyped}
      suggestions={suggestions}
    />
  );
}

function suggest(result: SearchResult, text: string): Suggestions {
  const { tables, columns } = result;
  const others = Object.values(otherResults(result));

  const choices: ComboboxOption[] = [
    ...tables.items.map((table) => tableChoice(table, (name) => navigate(tableAddress(name)))),
    ...others
      .flatMap(({ items }) => items.slice(0, MOST_OF_A_KIND))
      .map(({ name, icon, note, href }) => ({
        key: href,
        icon,
        content: <code>{name}</code>,
        note,
        choose: () => navigate(href),
      })),
  ];

  const total = others.reduce((sum, kind) => sum + kind.total, tables.total);

  if (total > choices.length) {
    choices.push({
      key: 'all',
      icon: 'search',
      content: `See all ${counted(total, 'result')}`,
      choose: () => navigate(address('/explorer', { q: text })),
    });
  }

  if (columns === null) return { choices, message: 'Columns and tags are still being indexed.' };

  return { choices, message: choices.length === 0 ? 'Nothing matches.' : undefined };
}
