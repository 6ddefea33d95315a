import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { ReportedConsumer } from '../../server/api-types.js';
import { iconOfConsumer } from '../components/icon.js';
import { useApi } from '../data/queries.js';
import { consumerAddress, lineageAddress } from '../navigation/addresses.js';
import { Combobox, type ComboboxOption } from '../search/combobox.js';
import { tableChoice } from '../search/table-picker.js';
import { useSettled } from '../search/use-settled.js';
import { useTableSuggestions } from '../search/use-table-suggestions.js';
import { inWords } from '../text/format.js';

/** Finding a consumer scans the store, so it waits for a longer pause than finding a table does. */
const CONSUMER_PAUSE_MS = 350;

/** Finds the table, job or dashboard from which the graph starts. */
export function StartPicker(): ReactNode {
  const [typed, setTyped] = useState<string>();
  const text = typed?.trim() ?? '';

  const tables = useTableSuggestions(text, ({ tables }) => ({
    choices: tables.items.map((table) =>
      tableChoice(table, (name) => navigate(lineageAddress(name))),
    ),
  }));

  const q = useSettled(text, CONSUMER_PAUSE_MS);
  const consumers = useApi<ReportedConsumer[]>('/lineage/consumers', { q }, { enabled: q !== '' });
  const isSearching = q !== text || consumers.isPending;

  const choices = [
    ...tables.choices,
    ...(isSearching ? [] : (consumers.data ?? [])).map(consumerChoice),
  ];
  const whyNone = isSearching ? 'Searching…' : (consumers.error?.message ?? 'Nothing matches.');

  return (
    <Combobox
      label="Find a table, job or dashboard"
      typed={typed}
      onType={setTyped}
      suggestions={{
        choices,
        message: choices.length === 0 ? (tables.message ?? whyNone) : undefined,
        isStale: tables.isStale || (isSearching && choices.length === 0),
      }}
    />
  );
}

function consumerChoice(consumer: ReportedConsumer): ComboboxOption {
  const { kind, id, name, workspace } = consumer;

  return {
    key: consumerAddress(consumer),
    icon: iconOfConsumer(kind),
    content: (
      <>
        <b>{name ?? id}</b> {workspace && <span className="small muted">in {workspace}</span>}
      </>
    ),
    note: inWords(kind),
    choose: () => navigate(consumerAddress(consumer)),
  };
}
