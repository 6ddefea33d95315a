import type { ReactNode } from 'react';

const PATHS = {
  alert: 'M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.1',
  arrow: 'M3 8h10M9 4l4 4-4 4',
  catalog: 'M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0',
  check: 'm3 8.5 3.5 3.5L13 4.5',
  chevron: 'm6 4 4 4-4 4',
  close: 'm4 4 8 8M12 4l-8 8',
  column: 'M5.5 2h5v12h-5zM5.5 6h5M5.5 10h5',
  compare: 'M2 5h11M10 2l3 3-3 3M14 11H3M6 8l-3 3 3 3',
  dashboard: 'M2.5 2.5v11h11M5.5 11V8M8.5 11V4.5M11.5 11V6.5',
  download: 'M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10',
  external: 'M7 3H3v10h10V9M10 2h4v4M14 2 8 8',
  folder: 'M2 3.5h4.5L8 5.5h6v7H2z',
  info: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.2v.1',
  job: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M6.7 5.7v4.6L10.4 8z',
  lineage: 'M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8m2.5-4H8v8h2.5',
  moon: 'M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7',
  person: 'M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M3 13.5c.5-5 9.5-5 10 0',
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.7-4L13.5 5.5m0-3.5v3.5H10',
  screen: 'M2 3h12v8H2zM5.5 14h5M8 11v3',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14',
  star: 'm8 2 1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5z',
  sun: 'M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
  table: 'M2 3h12v10H2zM2 6.5h12M6.5 6.5V13',
  tag: 'M2 2h5.5L14 8.5 8.5 14 2 7.5zM5 5v.1',
  view: 'M1.5 8c3-6 10-6 13 0-3 6-10 6-13 0M8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function iconOfConsumer(kind: string): IconName {
  if (kind === 'user') return 'person';
  if (kind.endsWith('dashboard')) return 'dashboard';

  return kind === 'job' || kind === 'pipeline' ? 'job' : 'screen';
}

export function iconOfType(type: string | null): IconName {
  return type?.includes('VIEW') ? 'view' : 'table';
}
