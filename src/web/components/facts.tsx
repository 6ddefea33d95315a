import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatCount } from '../text/format.js';

/** Renders nothing when its value is empty. */
export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null;

  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface StatProps {
  name: string;
  /** A number is formatted as a count. */
  value: number | string;
  note?: ReactNode;
  href?: string;
}

export function Stat({ name, value, note, href }: StatProps): ReactNode {
  return (
    <div>
      <dt>{href ? <Link href={href}>{name}</Link> : name}</dt>
      <dd className="stat-value">{typeof value === 'number' ? formatCount(value) : value}</dd>
      {note && <dd className="small muted">{note}</dd>}
    </div>
  );
}

export function MutedLines({ lines }: { lines: string[] }): ReactNode {
  return lines.map((line) => (
    <div key={line} className="muted">
      {line}
    </div>
  ));
}
