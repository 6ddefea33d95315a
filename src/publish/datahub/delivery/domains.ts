import type { Gms } from './gms.js';
import { aspectHash, type Memo } from './memo.js';
import type { Proposal } from './proposals.js';

// DataHub has no known patch for an entity's domain, and people also set domains by hand. So
// lakemap sets a domain only where there is none, and replaces only one that it set itself.

/** The config now gives an entity a different domain, or none. */
export interface DomainChange {
  write: Proposal;
  /** The hash of the domain that lakemap set before. */
  from: string;
}

export function separateDomainChange(
  proposals: Proposal[],
  earlier: Memo | undefined,
): { writes: Proposal[]; domainChange?: DomainChange } {
  const writes = proposals.filter(({ aspectName }) => aspectName !== 'domains');
  const write = proposals.find(({ aspectName }) => aspectName === 'domains');
  const from = earlier?.marks.domains;

  if (write === undefined) return { writes };

  return from === undefined || from === aspectHash(write.value)
    ? { writes: [...writes, { ...write, changeType: 'CREATE' }] }
    : { writes, domainChange: { write, from } };
}

/** Keeps the changes that would not undo a person's choice. Checking one costs a read. */
export async function safeDomainWrites(
  domainChanges: DomainChange[],
  gms: Gms,
): Promise<Proposal[]> {
  const writes: Proposal[] = [];

  for (const { write, from } of domainChanges) {
    const stored = await gms.readForUpdate(write.entityUrn, 'domains');

    if (stored === undefined || aspectHash({ domains: stored.domains }) === from)
      writes.push(write);
  }

  return writes;
}
