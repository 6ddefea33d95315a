import type { ReactNode } from 'react';
import { Card } from './card.js';
import { Sentences } from './notice.js';

export function BlindSpots({ items }: { items: string[] }): ReactNode {
  if (items.length === 0) return null;

  return (
    <Card title="What could not be seen">
      <div className="muted">
        <Sentences items={items} />
      </div>
    </Card>
  );
}
