import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useAddress } from '../navigation/addresses.js';

const PAUSE_MS = 200;

interface Props {
  param: string;
  label: string;
  placeholder?: string;
}

/** A text filter that lives in the address, which it updates once the typing pauses. */
export function AddressField({ param, label, placeholder }: Props): ReactNode {
  const address = useAddress();
  const [draft, setDraft] = useState<string>();
  const timer = useRef<number>(undefined);

  useEffect(() => () => clearTimeout(timer.current), []);

  const type = (text: string): void => {
    setDraft(text);
    clearTimeout(timer.current);

    timer.current = window.setTimeout(() => {
      address.change({ [param]: text || undefined, page: undefined }, { replace: true });
      setDraft(undefined);
    }, PAUSE_MS);
  };

  return (
    <label className="field">
      <span>{label}</span>
      <input
        type="search"
        maxLength={200}
        placeholder={placeholder}
        value={draft ?? address.get(param) ?? ''}
        onChange={(event) => type(event.target.value)}
      />
    </label>
  );
}
