import type { ReactNode } from 'react';
import type { PlanChoices, PlanFilter } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { useApi } from '../data/queries.js';
import { useAddress } from '../navigation/addresses.js';
import { CHOICES, VERDICTS } from './words.js';

const PARAMS = ['owner', 'catalog', 'verdict', 'decision', 'q'] as const;

/** The server checks the values, which anyone can type into the address. */
export function usePlanFilter(): PlanFilter {
  const address = useAddress();

  return Object.fromEntries(PARAMS.map((param) => [param, address.get(param)]));
}

export function Filters(): ReactNode {
  const { owners = [], catalogs = [] } = useApi<PlanChoices>('/cleanup/choices').data ?? {};
  const asOptions = (names: string[]): Option[] => names.map((name) => [name, name]);

  return (
    <div className="plan-filters">
      <Select param="owner" label="Owner" options={asOptions(owners)} />
      <Select param="catalog" label="Catalog" options={asOptions(catalogs)} />
      <Select
        param="verdict"
        label="Verdict"
        options={Object.entries(VERDICTS).map(([value, { title }]) => [value, title])}
      />
      <Select
        param="decision"
        label="Decision"
        options={[
          ['none', 'None yet'],
          ...Object.entries(CHOICES).map(([value, { done }]): Option => [value, done]),
        ]}
      />
      <AddressField param="q" label="Name" placeholder="Any part" />
    </div>
  );
}

type Option = [value: string, text: string];

function Select({
  param,
  label,
  options,
}: {
  param: string;
  label: string;
  options: Option[];
}): ReactNode {
  const address = useAddress();
  const current = address.get(param) ?? '';
  const isListed = current === '' || options.some(([value]) => value === current);

  return (
    <label className="field">
      <span>{label}</span>
      <select
        value={current}
        onChange={({ target }) =>
          address.change({ [param]: target.value || undefined, page: undefined })
        }
      >
        <option value="">Any</option>
        {!isListed && <option>{current}</option>}
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
