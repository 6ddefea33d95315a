import { type ReactNode, useState } from 'react';
import { Combobox } from './combobox.js';
import { tableChoice, useSuggestions } from './use-suggestions.js';

interface Props {
  label: string;
  value?: string;
  onPick: (name: string) => void;
}

export function TablePicker({ label, value, onPick }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const { result, isStale, message } = useSuggestions(typed);

  return (
    <Combobox
      label={label}
      placeholder={label}
      value={value}
      typed={typed}
      onType={setTyped}
      choices={result?.tables.items.map((table) => tableChoice(table, onPick)) ?? []}
      isStale={isStale}
      message={result?.tables.total === 0 ? 'No table matches.' : message}
    />
  );
}
