import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { Badge, type Tone } from '../components/badge.js';
import { Icon } from '../components/icon.js';
import { useOverview, useSettings } from '../data/queries.js';
import logo from '../logo.svg';
import { useStatus } from '../scan/scan-hooks.js';
import { GlobalSearch } from '../search/global-search.js';
import { counted } from '../text/format.js';
import { ThemeSwitch } from './theme-switch.js';

const SECTIONS = [
  ['Overview', '/'],
  ['Explorer', '/explorer'],
  ['Lineage', '/lineage'],
  ['Clean-up', '/cleanup'],
  ['Exposure', '/exposure'],
  ['Duplicates', '/duplicates'],
  ['Compare', '/compare'],
  ['Runs', '/runs'],
] as const;

export function TopBar(): ReactNode {
  const [path] = useLocation();
  const settings = useSettings();
  const section = `/${path.split('/')[1]}`;

  return (
    <header className="top-bar inline">
      <Link href="/" className="brand inline" title={settings && `lakemap ${settings.version}`}>
        <img src={logo} alt="" width="24" height="24" />
        lakemap
      </Link>
      <nav aria-label="Sections">
        {SECTIONS.map(([title, href]) => (
          <Link key={href} href={href} aria-current={href === section ? 'page' : undefined}>
            {title}
          </Link>
        ))}
      </nav>
      <div className="top-status inline tight nowrap" role="status">
        <Health />
        {settings?.read_only && <Badge>Read-only</Badge>}
      </div>
      <GlobalSearch />
      <ThemeSwitch />
    </header>
  );
}

/** Warns on every page if the map is being updated, is incomplete or is stale. */
function Health(): ReactNode {
  const { status, failure } = useStatus();
  const overview = useOverview().data;

  if (failure) return <Badge tone="bad">Not connected</Badge>;

  if (status?.state === 'running') {
    return (
      <Link href="/" className="badge tone-accent">
        <span className="spinner" />
        {status.phase === 'detection' ? 'Detecting' : 'Scanning'}
      </Link>
    );
  }

  const warning = (tone: Tone, text: string): ReactNode => (
    <Link href="/" className={`badge tone-${tone}`}>
      <Icon name="alert" />
      {text}
    </Link>
  );

  if (status?.state === 'failed') return warning('bad', 'Last run failed');
  if (!overview?.run) return null;
  if (overview.unread_count > 0)
    return warning('warning', `${counted(overview.unread_count, 'scope')} unread`);

  return overview.is_stale && warning('warning', 'Stale data');
}
