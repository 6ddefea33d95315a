import { getOrCreate } from '../../model/collections.js';
import { EVERYONE, principalKey } from '../../model/principals.js';
import type { PrincipalDirectory } from './directory.js';

/**
 * Some individuals, and groups whose members are unknown, with a bit for each. An estate has thousands
 * of such sets, each of up to its whole staff, and `&`, `|` and `~` compare them at once. A negative set
 * holds everyone, with or without some exceptions.
 */
export type PrincipalSet = bigint;

export const NOBODY: PrincipalSet = 0n;
export const EVERYBODY: PrincipalSet = ~NOBODY;

/** Gives out the bits. Sets can be compared only if they come from the same one of these. */
export class PrincipalSets {
  readonly #bits = new Map<string, bigint>();
  readonly #names: string[] = [];
  readonly #expanded = new Map<PrincipalDirectory, Map<string, PrincipalSet>>();

  /** An individual, or everyone in a group. */
  of(principal: string, directory: PrincipalDirectory): PrincipalSet {
    const expanded = getOrCreate(this.#expanded, directory, () => new Map());

    return getOrCreate(expanded, principal, () =>
      directory
        .leavesOf(principalKey(principal))
        .reduce((set, key) => set | this.#only(key, directory.nameOf(key) ?? principal), NOBODY),
    );
  }

  /** Sorted. */
  namesIn(set: PrincipalSet): string[] {
    if (set < NOBODY) return [EVERYONE];

    const digits = set.toString(2);
    const names: string[] = [];

    for (let at = digits.indexOf('1'); at !== -1; at = digits.indexOf('1', at + 1))
      names.push(this.#names[digits.length - 1 - at] ?? '');

    return names.sort();
  }

  #only(key: string, name: string): PrincipalSet {
    if (key === EVERYONE) return EVERYBODY;

    return 1n << getOrCreate(this.#bits, key, () => BigInt(this.#names.push(name) - 1));
  }
}
