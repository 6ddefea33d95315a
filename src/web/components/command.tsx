import type { ReactNode } from 'react';
import { useSettings } from '../data/queries.js';

/** A command to paste. It gets the flags that aim it at the map that this app shows. */
export function Command({ text }: { text: string }): ReactNode {
  const [program, name = ''] = text.split(' ');
  const flags = useSettings()?.command_flags[name];

  return (
    <code className="command">
      {text}
      {program === 'lakemap' && flags}
    </code>
  );
}
