import { EVERYONE, principalKey } from '../../model/principals.js';
import type { PrincipalDirectory } from './directory.js';
import { type Abilities, type AccessEntry, abilitiesOf, canRead } from './effective.js';

/** Maps keys to names, for individuals and for groups whose members are unknown. */
export type Readers = ReadonlyMap<string, string> | 'everyone';

/** Privileges add up across an individual's groups, so they may read where no single group can. */
export function readersOf(entries: AccessEntry[], directory: PrincipalDirectory): Readers {
  const held = new Map<string, Abilities>();
  const spellings = new Map<string, string>();

  for (const { principal, via } of entries) {
    const key = principalKey(principal);
    const abilities = abilitiesOf(via);

    spellings.set(key, principal);
    if (abilities === 0) continue;

    for (const leaf of directory.leavesOf(key)) held.set(leaf, (held.get(leaf) ?? 0) | abilities);
  }

  if (canRead(held.get(EVERYONE) ?? 0)) return 'everyone';

  const readers = new Map<string, string>();

  for (const [key, abilities] of held) {
    if (canRead(abilities)) readers.set(key, directory.nameOf(key) ?? spellings.get(key) ?? key);
  }

  return readers;
}

/** Entries that have the same signature have the same readers. */
export function signatureOf(entries: AccessEntry[]): string {
  return entries.map(({ principal, via }) => `${abilitiesOf(via)} ${principal}`).join('\n');
}

/** Who can read the copy but not the original, provided that the copy has more readers. */
export function readersBeyond(copy: Readers, original: Readers): string[] {
  if (original === 'everyone') return [];
  if (copy === 'everyone') return [EVERYONE];
  if (copy.size <= original.size) return [];

  return [...copy].flatMap(([key, name]) => (original.has(key) ? [] : name)).sort();
}
