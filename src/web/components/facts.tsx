import type { ReactNode } from 'react';

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="facts">{children}</dl>;
}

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

export function MutedLines({ lines }: { lines: string[] }): ReactNode {
  return lines.map((line) => (
    <div key={line} className="muted">
      {line}
    </div>
  ));
}
