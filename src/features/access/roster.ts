import { type Member, type Principal, principalKey, typeByName } from '../../model/principals.js';

export interface Individual {
  type: 'user' | 'service_principal';
  /** The name that grants use, if `isIdentified`, or else the best name available. */
  principal: string;
  name: string;
  email: string | null;
  isIdentified: boolean;
}

export interface RosterGroup {
  name: string;
  groups: string[];
  individuals: Individual[];
}

type Group = Extract<Principal, { type: 'group' }>;

/** One source's groups, with the members that are listed by id resolved to names. */
export function toRoster(principals: Principal[]): RosterGroup[] {
  const groups = principals.filter((principal) => principal.type === 'group');

  // If every group is empty, the list was made without the right to see members.
  if (groups.every(({ members }) => members.length === 0)) return [];

  const byId = new Map(principals.map((each) => [`${each.type}:${each.id}`, each]));
  const groupNames = new Set(groups.map(({ name }) => principalKey(name)));

  const find = ({ id, type, email }: Member): Principal | undefined => {
    if (id === null) return undefined;

    const types = type ? [type] : ['user', 'service_principal', ...(email ? [] : ['group'])];

    return types.map((each) => byId.get(`${each}:${id}`)).find(Boolean);
  };

  const isGroup = ({ type, email, display }: Member): boolean =>
    type === null ? !email && groupNames.has(principalKey(display ?? '')) : type === 'group';

  const resolve = ({ name, members }: Group): RosterGroup => {
    const group: RosterGroup = { name, groups: [], individuals: [] };

    for (const member of members) {
      const found = find(member);

      if (found?.type === 'group') group.groups.push(found.name);
      else if (found) group.individuals.push(fromRecord(found));
      else if (isGroup(member)) group.groups.push(member.display ?? member.id ?? '');
      else group.individuals.push(fromMention(member));
    }

    return group;
  };

  return groups.map(resolve);
}

function fromRecord({ type, name, display, email }: Exclude<Principal, Group>): Individual {
  return { type, principal: name, name: display ?? name, email, isIdentified: true };
}

function fromMention({ id, display, email, type }: Member): Individual {
  const identity = email ?? [display, id].find((text) => text && typeByName(text) !== 'group');

  // Two people can share a display name, and must still count as two.
  const label = display !== null && id !== null ? `${display} (${id})` : (display ?? id ?? '');
  const principal = identity ?? label;

  return {
    type: (type ?? typeByName(principal)) === 'service_principal' ? 'service_principal' : 'user',
    principal,
    name: display ?? principal,
    email,
    isIdentified: Boolean(identity),
  };
}
