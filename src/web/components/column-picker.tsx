import type { ReactNode } from 'react';

interface Props {
  label: string;
  columns: string[];
  value: string | undefined;
  onPick: (column: string | undefined) => void;
}

export function ColumnPicker({ label, columns, value, onPick }: Props): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <select value={value ?? ''} onChange={({ target }) => onPick(target.value || undefined)}>
        <option value="">The whole table</option>
        {[...new Set([...columns, value ?? []].flat())].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
