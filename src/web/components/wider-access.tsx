import type { ReactNode } from 'react';
import { someOf } from '../text/format.js';
import { Badge, Unknown } from './badge.js';

/** `readers` can read a copy but not its keeper. Null means that they are unknown. */
export function WiderAccess({ readers }: { readers: string[] | null | undefined }): ReactNode {
  if (readers === null) return <Unknown>Access possibly incomplete</Unknown>;
  if (!readers?.length) return null;

  return (
    <Badge tone="bad" title={`Also read by ${someOf(readers, 5)}`}>
      Wider access
    </Badge>
  );
}
