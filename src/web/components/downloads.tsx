import type { ReactNode } from 'react';
import { address, type QueryParams } from '../navigation/addresses.js';
import { Icon } from './icon.js';

interface Props {
  route: string;
  query: QueryParams;
  /** Each `format` that the route has, with its label. */
  formats: Record<string, string>;
  subject: string;
}

export function Downloads({ route, query, formats, subject }: Props): ReactNode {
  return Object.entries(formats).map(([format, label]) => (
    <a
      key={format}
      className="button"
      href={address(`/api${route}`, { ...query, format })}
      download
      aria-label={`Download ${subject} as ${label}`}
    >
      <Icon name="download" />
      {label}
    </a>
  ));
}
