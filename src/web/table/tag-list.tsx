import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';

export function TagList({ tags }: Pick<TablePage, 'tags'>): ReactNode {
  return (
    <span className="row tight">
      {tags.map(({ name, value, inherited_from }) => (
        <Badge
          key={`${name}=${value} ${inherited_from}`}
          tone="accent"
          title={inherited_from && `From its ${inherited_from}`}
        >
          {value ? `${name}: ${value}` : name}
        </Badge>
      ))}
    </span>
  );
}
