import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { principalAddress } from '../navigation/addresses.js';

export function PrincipalLink({ name }: { name: string }): ReactNode {
  return (
    <Link className="principal-link" href={principalAddress(name)}>
      {name}
    </Link>
  );
}

export function PrincipalLinks({ names }: { names: string[] }): ReactNode {
  return (
    <span className="row">
      {names.map((name) => (
        <PrincipalLink key={name} name={name} />
      ))}
    </span>
  );
}
