import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatCount } from '../text/format.js';

export interface Tab {
  title: string;
  href: string;
  isCurrent: boolean;
  count?: number;
  mark?: ReactNode;
}

/** The tabs are links, since each has its own address. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ title, href, isCurrent, count, mark }) => (
        <Link key={title} href={href} aria-current={isCurrent ? 'page' : undefined}>
          {title}
          {count !== undefined && <span className="tab-count">{formatCount(count)}</span>}
          {mark}
        </Link>
      ))}
    </nav>
  );
}
