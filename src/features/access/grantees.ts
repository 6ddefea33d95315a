import { EVERYONE, principalKey } from '../../model/principals.js';
import type { PrincipalDirectory } from './directory.js';

// Databricks shows a reader who is not an admin only its own grants, and raises no error. These
// tell from the grants themselves whether they are more than one reader's.

/** Whether a principal is the reader, or is a group that may have the reader in it. */
export function canBeReader(
  principal: string,
  reader: string,
  directory: PrincipalDirectory,
): boolean {
  return directory.leavesOf(principalKey(principal)).some(
    (leaf) =>
      leaf === principalKey(reader) ||
      directory.typeOf(leaf) === 'group' ||
      // A member known only by a display name could be anyone.
      directory.individual(leaf)?.isIdentified === false,
  );
}

/** Is told the grantees of a copy whose maker is unknown, until they cannot be one person's. */
export class GranteeTally {
  readonly #directory: PrincipalDirectory;
  readonly #seen = new Set<string>();
  /** Those who are known to hold all that has been seen. */
  #covering: string[] | undefined;

  constructor(directory: PrincipalDirectory) {
    this.#directory = directory;
  }

  add(grantee: string): void {
    const key = principalKey(grantee);
    if (key === EVERYONE || this.#seen.has(key)) return;

    const individuals = new Set(
      this.#directory.leavesOf(key).filter((leaf) => this.#directory.typeOf(leaf) !== 'group'),
    );

    this.#seen.add(key);
    this.#covering = this.#covering?.filter((each) => individuals.has(each)) ?? [...individuals];
  }

  get exceedsOneReader(): boolean {
    return this.#seen.size >= 2 && this.#covering?.length === 0;
  }
}
