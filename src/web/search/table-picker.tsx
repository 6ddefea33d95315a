import { type ReactNode, useState } from 'react';
import type { TableEntry } from '../../server/api-types.js';
import { iconOfType } from '../components/icon.js';
import { TableName } from '../components/table-link.js';
import { inWords } from '../text/format.js';
import { Combobox, type ComboboxOption } from './combobox.js';
import { useTableSuggestions } from './use-table-suggestions.js';

interface Props {
  label: string;
  value?: string;
  onPick: (name: string) => void;
}

export function TablePicker({ label, value, onPick }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();

  const suggestions = useTableSuggestions(typed?.trim() ?? '', ({ tables }) => ({
    choices: tables.items.map((table) => tableChoice(table, onPick)),
    message: tables.total === 0 ? 'No table matches.' : undefined,
  }));

  return (
    <Combobox
      label={label}
      value={value}
      typed={typed}
      onType={setTyped}
      suggestions={suggestions}
    />
  );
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
