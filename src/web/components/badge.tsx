import type { ReactNode } from 'react';
import { Icon } from './icon.js';

export type Tone = 'plain' | 'accent' | 'good' | 'warning' | 'bad' | 'gold';

interface Props {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'plain', title, children }: Props): ReactNode {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

export function GoldBadge(): ReactNode {
  return (
    <Badge tone="gold">
      <Icon name="star" />
      Gold standard
    </Badge>
  );
}

/** For a value that was read, and is empty. */
export function None({ children = 'None' }: { children?: ReactNode }): ReactNode {
  return <span className="muted">{children}</span>;
}

/** For a value that could not be read. It must never look like `None`. */
export function Unknown({ children = 'Could not read' }: { children?: ReactNode }): ReactNode {
  return (
    <Badge tone="warning">
      <Icon name="alert" />
      {children}
    </Badge>
  );
}
