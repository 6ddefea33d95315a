import { type KeyboardEvent, type ReactNode, type Ref, useEffect, useId, useState } from 'react';
import { Icon, type IconName } from '../components/icon.js';

export interface ComboboxOption {
  key: string;
  icon: IconName;
  content: ReactNode;
  note?: string;
  choose: () => void;
}

export interface Suggestions {
  choices: ComboboxOption[];
  message?: string;
  /** They are not yet those for the text that was typed. */
  isStale?: boolean;
}

interface Props {
  label: string;
  /** Shown while nothing has been typed. */
  value?: string;
  typed: string | undefined;
  onType: (text: string | undefined) => void;
  suggestions: Suggestions;
  shortcut?: string;
  ref?: Ref<HTMLInputElement>;
}

/** A box that offers choices as the user types. */
export function Combobox({
  label,
  value = '',
  typed,
  onType,
  suggestions,
  shortcut,
  ref,
}: Props): ReactNode {
  const id = useId();
  const [position, setPosition] = useState(0);
  const [isEnterWaiting, setIsEnterWaiting] = useState(false);

  const { choices, message, isStale } = suggestions;
  const isOpen = Boolean(typed?.trim());
  const hasList = isOpen && choices.length > 0;
  const active = Math.min(position, choices.length - 1);

  const type = (next: string | undefined): void => {
    setPosition(0);
    setIsEnterWaiting(false);
    onType(next);
  };

  const choose = (choice: ComboboxOption | undefined): void => {
    setIsEnterWaiting(false);
    if (choice === undefined) return;

    type(undefined);
    choice.choose();
  };

  // Enter waits for the choices to catch up with the text, so that it never picks a stale one.
  useEffect(() => {
    if (isEnterWaiting && !isStale) choose(choices[active]);
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isOpen || event.nativeEvent.isComposing) return;

    if (event.key === 'ArrowDown' && hasList) setPosition((active + 1) % choices.length);
    else if (event.key === 'ArrowUp' && hasList) setPosition((active || choices.length) - 1);
    else if (event.key === 'Enter') setIsEnterWaiting(true);
    else if (event.key === 'Escape') type(undefined);
    else return;

    event.preventDefault();
  };

  return (
    <div className="combobox">
      <Icon name="search" />
      <input
        ref={ref}
        role="combobox"
        aria-label={label}
        aria-expanded={hasList}
        aria-controls={hasList ? id : undefined}
        aria-autocomplete="list"
        aria-activedescendant={hasList ? `${id}-${active}` : undefined}
        aria-keyshortcuts={shortcut}
        autoComplete="off"
        spellCheck={false}
        maxLength={200}
        placeholder={label}
        value={typed ?? value}
        onChange={(event) => type(event.target.value)}
        onFocus={(event) => event.target.select()}
        onBlur={() => type(undefined)}
        onKeyDown={onKeyDown}
      />
      {shortcut && !typed && <kbd>{shortcut}</kbd>}
      <div className="popup" hidden={!isOpen}>
        {hasList && (
          <div id={id} role="listbox" aria-label={label}>
            {choices.map((choice, index) => (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the input keeps the focus and takes the keys.
              <div
                key={choice.key}
                id={`${id}-${index}`}
                role="option"
                className="inline"
                tabIndex={-1}
                aria-selected={index === active}
                onMouseMove={() => setPosition(index)}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => choose(choice)}
              >
                <Icon name={choice.icon} />
                <span className="grow">{choice.content}</span>
                <span className="small muted nowrap">{choice.note}</span>
              </div>
            ))}
          </div>
        )}
        <p role="status">{message}</p>
      </div>
    </div>
  );
}
