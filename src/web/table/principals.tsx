import { type ReactNode, useState } from 'react';
import { Badge, None } from '../components/badge.js';
import { NameList } from '../components/long-list.js';
import { Loaded } from '../components/states.js';
import { useApi } from '../data/queries.js';
import { counted } from '../text/format.js';

export function Abilities({ read, write }: { read: boolean; write: boolean }): ReactNode {
  if (!read && !write) return <None>Neither read nor write</None>;

  return (
    <span className="abilities">
      {read && <Badge tone="accent">READ</Badge>}
      {write && <Badge tone="good">WRITE</Badge>}
    </span>
  );
}

/** A report has only the first few members of a group, so they are read when the list is opened. */
export function Members({ group, count }: { group: string; count: number }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);

  return (
    <details
      className="members small"
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
    >
      <summary>{counted(count, 'member')}</summary>
      {isOpen && <People route="/access/members" name={group} noun="member" />}
    </details>
  );
}

interface PeopleProps {
  route: string;
  name: string;
  noun: string;
}

export function People({ route, name, noun }: PeopleProps): ReactNode {
  const query = useApi<string[]>(route, { name });

  return <Loaded query={query}>{(names) => <NameList names={names} noun={noun} />}</Loaded>;
}
