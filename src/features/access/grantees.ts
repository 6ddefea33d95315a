import { EVERYONE, principalKey } from '../../model/principals.js';
import type { PrincipalDirectory } from './directory.js';

// Databricks shows a user who is not an admin only their own grants, and raises no error. These
// checks use the grants themselves to tell whether they are more than one user's.

/** Whether a principal is the reader, or a group that may contain the reader. */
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

/** For grants copied by an unknown user: detects when no one user could hold them all. */
export class GranteeTally {
  readonly #directory: PrincipalDirectory;
  readonly #seen = new Set<string>();
  /** The individuals known to be in every grantee seen so far. */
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
