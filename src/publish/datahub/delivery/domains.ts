import { LakemapError } from '../../../model/errors.js';
import { domainUrn } from '../urns.js';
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

/** DataHub would look a bare word up by name too. Taken for an id, a name would lead nowhere. */
export async function requireDomains(ids: string[], gms: Gms): Promise<void> {
  for (const id of new Set(ids)) {
    if (await gms.read(domainUrn(id), 'domainProperties')) continue;

    throw new LakemapError(
      'invalid',
      `${gms.name} has no domain with the id ${id}, which a transformer gives. Write the URN that its page has in its address.`,
    );
  }
}
