import { appendTo, getOrCreate } from '../../model/collections.js';
import { EVERYONE, type PrincipalType, principalKey, typeByName } from '../../model/principals.js';
import { compareText } from '../../text/phrases.js';
import type { Individual, RosterGroup } from './roster.js';

/** Maps the key of each group that a principal is in to the shortest chain of groups leading to it. */
export type Chains = ReadonlyMap<string, string[]>;

/** Who is in which group, across all sources. Groups may be nested in a cycle. */
export class PrincipalDirectory {
  readonly #names = new Map<string, string>();
  readonly #individuals = new Map<string, Individual>();
  readonly #members = new Map<string, Set<string>>();
  readonly #parents = new Map<string, string[]>();
  readonly #chains = new Map<string, Chains>();
  readonly #leaves = new Map<string, string[]>();

  constructor(roster: RosterGroup[]) {
    for (const group of roster.toSorted((a, b) => compareText(a.name, b.name))) {
      const key = principalKey(group.name);
      const members = this.#members.get(key) ?? new Set();

      this.#names.set(key, group.name);
      this.#members.set(key, members);

      for (const each of group.individuals)
        this.#individuals.set(principalKey(each.principal), each);

      for (const name of [...group.groups, ...group.individuals.map((each) => each.principal)]) {
        const member = principalKey(name);

        if (!this.#names.has(member)) this.#names.set(member, name);
        if (!members.has(member)) appendTo(this.#parents, member, key);
        members.add(member);
      }
    }
  }

  /** The principal's name as the membership records spell it, if they mention it. */
  nameOf(key: string): string | undefined {
    return this.#names.get(key);
  }

  individual(key: string): Individual | undefined {
    return this.#individuals.get(key);
  }

  /** The keys of the individuals who go by this display name or email address. */
  keysCalled(name: string): string[] {
    return [...this.#individuals].flatMap(([key, each]) =>
      [each.name, each.email ?? ''].map(principalKey).includes(principalKey(name)) ? key : [],
    );
  }

  /** The names of all groups and members. */
  get names(): string[] {
    return [...this.#names.values()];
  }

  /** Each group's direct members. */
  *memberships(): Generator<{ group: string; member: string }> {
    for (const [group, members] of this.#members) {
      for (const member of members)
        yield { group: this.#names.get(group) ?? group, member: this.#names.get(member) ?? member };
    }
  }

  typeOf(key: string): PrincipalType {
    if (key === EVERYONE || this.#members.has(key)) return 'group';

    return this.#individuals.get(key)?.type ?? (this.#names.has(key) ? 'group' : typeByName(key));
  }

  /** Includes the principal itself, with an empty chain, and `account users`. */
  chainsOf(key: string): Chains {
    return getOrCreate(this.#chains, key, () => {
      const chains = new Map<string, string[]>([[key, []]]);
      if (key !== EVERYONE) chains.set(EVERYONE, [EVERYONE]);

      // A Map iterates over entries added meanwhile, so this is a breadth-first search.
      for (const [member, chain] of chains) {
        for (const group of this.#parents.get(member) ?? []) {
          if (!chains.has(group)) chains.set(group, [...chain, this.#names.get(group) ?? group]);
        }
      }

      return chains;
    });
  }

  /**
   * Expands a principal into the keys of individuals, and of groups that cannot be expanded because
   * their members are unknown or are everyone.
   */
  leavesOf(key: string): string[] {
    return getOrCreate(this.#leaves, key, () => {
      const reached = new Set([key]);
      const leaves: string[] = [];

      for (const each of reached) {
        const members = each === EVERYONE ? undefined : this.#members.get(each);

        if (members === undefined) leaves.push(each);
        else for (const member of members) reached.add(member);
      }

      return leaves;
    });
  }

  /** Everyone known to be in a group, sorted by name. */
  membersOf(key: string): Individual[] {
    const leaves = [...(this.#members.get(key) ?? [])].flatMap((member) => this.leavesOf(member));

    return [...new Set(leaves)]
      .flatMap((leaf) => this.#individuals.get(leaf) ?? [])
      .sort((a, b) => compareText(a.name, b.name) || compareText(a.principal, b.principal));
  }

  /** The keys of the groups with unknown members, among a principal and the groups nested in it. */
  unknownWithin(key: string): string[] {
    return this.leavesOf(key).filter((leaf) => leaf !== EVERYONE && this.typeOf(leaf) === 'group');
  }
}
