import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { tableAddress } from '../navigation/addresses.js';
import { splitLast } from '../text/names.js';
import { None } from './badge.js';
import { LongList } from './long-list.js';

const FIRST_SHOWN = 6;

export function TableName({ name }: { name: string }): ReactNode {
  const { parent, last } = splitLast(name);

  return (
    <span className="table-name">
      <span className="muted">{parent}</span>
      <wbr />
      <b>{last}</b>
    </span>
  );
}

export function TableLink({
  name,
  href = tableAddress(name),
}: {
  name: string;
  href?: string;
}): ReactNode {
  return (
    <Link className="table-link" href={href}>
      <TableName name={name} />
    </Link>
  );
}

interface ListProps {
  names: string[];
  addressOf?: (name: string) => string;
}

export function TableLinks({ names, addressOf = tableAddress }: ListProps): ReactNode {
  if (names.length === 0) return <None />;

  return (
    <div className="names">
      <LongList items={names} noun="table" first={FIRST_SHOWN} textOf={String}>
        {(shown) => (
          <ul className="lines">
            {shown.map((name) => (
              <li key={name}>
                <TableLink name={name} href={addressOf(name)} />
              </li>
            ))}
          </ul>
        )}
      </LongList>
    </div>
  );
}
