import { type ReactNode, useEffect } from 'react';

interface Props {
  title: string;
  /** For the browser's tab and history, where the heading does not say enough. */
  documentTitle?: string;
  above?: ReactNode;
  badges?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Page({
  title,
  documentTitle = title,
  above,
  badges,
  lead,
  actions,
  className = '',
  children,
}: Props): ReactNode {
  useEffect(() => {
    document.title = `${documentTitle} · lakemap`;
  }, [documentTitle]);

  return (
    <div className={`page stack ${className}`}>
      <div className="page-head">
        <div className="page-heading">
          {above && <div className="crumbs row">{above}</div>}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {lead && <p className="lead">{lead}</p>}
        </div>
        {actions && <div className="inline">{actions}</div>}
      </div>
      {children}
    </div>
  );
}
