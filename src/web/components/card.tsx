import type { ReactNode } from 'react';

interface Props {
  title?: ReactNode;
  aside?: ReactNode;
  /** For a table, which runs to the edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, aside, flush = false, children }: Props): ReactNode {
  return (
    <section className="card">
      {title && (
        <div className="card-head">
          <h2>{title}</h2>
          {aside && <div className="row muted">{aside}</div>}
        </div>
      )}
      {flush ? children : <div className="card-body stack">{children}</div>}
    </section>
  );
}
