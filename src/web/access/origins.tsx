import type { ReactNode } from 'react';
import type { AccessEntry } from '../../server/api-types.js';

export function Origins({ via }: Pick<AccessEntry, 'via'>): ReactNode {
  const byPlace = new Map<string, string[]>();

  for (const { privilege, level, on, through } of via) {
    const where = level === 'table' ? 'on this table' : `from the ${level} ${on}`;
    const place = through.length > 0 ? `${where}, through ${through.join(' → ')}` : where;

    byPlace.set(place, [...(byPlace.get(place) ?? []), privilege]);
  }

  return (
    <ul className="lines">
      {[...byPlace].map(([place, privileges]) => (
        <li key={place}>
          <code>{privileges.join(', ')}</code> <span className="muted">{place}</span>
        </li>
      ))}
    </ul>
  );
}
