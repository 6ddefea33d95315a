import type { ReactNode } from 'react';
import { useSettings } from '../data/queries.js';
import { Icon } from './icon.js';

const ICONS = { accent: 'info', good: 'check', warning: 'alert', bad: 'alert' } as const;

interface Props {
  tone: keyof typeof ICONS;
  title: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, action, children }: Props): ReactNode {
  return (
    <div className={`notice inline tone-${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon name={ICONS[tone]} />
      <div className="notice-body grow">
        <strong>{title}</strong>
        {children && (
          <div>{typeof children === 'string' ? <Message text={children} /> : children}</div>
        )}
      </div>
      {action}
    </div>
  );
}

/** Shows each command in backticks as code. Table names also use backticks, and must keep them. */
export function Message({ text }: { text: string | null }): ReactNode {
  return text?.split(/`((?:lakemap|npm) [^`]+)`/).map((piece, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no key but its position.
    index % 2 === 1 ? <Command key={index} text={piece} /> : piece,
  );
}

/** A command to paste. It gets the flags that aim it at the map that this app shows. */
export function Command({ text }: { text: string }): ReactNode {
  const [program, name = ''] = text.split(' ');
  const flags = useSettings()?.command_flags[name];

  return (
    <code className="command">
      {text}
      {program === 'lakemap' && flags}
    </code>
  );
}

export function Sentences({ items }: { items: string[] }): ReactNode {
  if (items.length < 2) return <Message text={items[0] ?? null} />;

  return (
    <ul className="bullets">
      {[...new Set(items)].map((item) => (
        <li key={item}>
          <Message text={item} />
        </li>
      ))}
    </ul>
  );
}

export function IncompleteAccess({ caveats }: { caveats: string[] }): ReactNode {
  return (
    <Notice tone="warning" title="Access is possibly incomplete">
      <Sentences items={caveats} />
    </Notice>
  );
}
