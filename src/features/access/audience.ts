import { type Ability, type AccessEntry, abilitiesOf, PRIVILEGES_NEEDED } from './effective.js';
import { EVERYBODY, NOBODY, type PrincipalSet } from './principal-sets.js';

/** Everyone who can read a table, or write it. */
export class Audience {
  readonly members: PrincipalSet;
  /** The grantees and owners that hold SELECT, or MODIFY, themselves. */
  readonly #holders: { principal: string; members: PrincipalSet }[];

  constructor(
    entries: AccessEntry[],
    ability: Ability,
    expand: (principal: string) => PrincipalSet,
  ) {
    const grantees = entries.map(({ principal, via }) => ({
      principal,
      members: expand(principal),
      abilities: abilitiesOf(via.filter(({ through }) => through.length === 0)),
    }));
    const holdersOf = (privilege: number): typeof grantees =>
      grantees.filter(({ abilities }) => abilities & privilege);

    // Privileges add up across a person's groups, so they may read where no single group can.
    this.members = PRIVILEGES_NEEDED[ability]
      .map((privilege) => holdersOf(privilege).reduce((set, { members }) => set | members, NOBODY))
      .reduce((set, holders) => set & holders, EVERYBODY);

    this.#holders = holdersOf(PRIVILEGES_NEEDED[ability][0]);
  }

  /** Divides some of its members by the grantee through which they belong. Groups come first. */
  byGrantee(some: PrincipalSet): Map<string, PrincipalSet> {
    const shares = new Map<string, PrincipalSet>();
    let rest = some;

    for (const { principal, members } of this.#holders) {
      if ((rest & members) !== NOBODY) shares.set(principal, rest & members);
      rest &= ~members;
    }

    return shares;
  }
}
