import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { PrincipalType } from '../../model/principals.js';
import { sortedUnique } from '../../text/phrases.js';

/** A grant or an ownership, and how it reaches a principal. */
export const AccessOrigin = z.object({
  privilege: z.string(),
  level: z.enum(['catalog', 'schema', 'table']),
  on: z.string(),
  through: z.array(z.string()).describe('The chain of groups from the principal to the holder.'),
});

export type AccessOrigin = z.infer<typeof AccessOrigin>;
export type Level = AccessOrigin['level'];

/** What one principal can do with a table, once the USE prerequisites are taken into account. */
const AccessEntry = z.object({
  principal: z.string(),
  type: PrincipalType,
  read: z.boolean(),
  write: z.boolean(),
  privileges: z.array(z.string()),
  via: z.array(AccessOrigin),
  missing: z.array(z.string()).describe('The USE privileges that its SELECT or MODIFY lacks.'),
});

export type AccessEntry = z.infer<typeof AccessEntry>;

/** Tables share these objects, so they must not be changed. */
export const TableAccess = z.object({
  entries: z.array(AccessEntry).describe('Grantees and owners: groups first, then by name.'),
  is_complete: z.boolean().describe('False means possibly incomplete. `caveats` says why.'),
  caveats: z.array(z.string()),
});

export type TableAccess = z.infer<typeof TableAccess>;

/** Ownership has no row among the grants, and is shown as this privilege. */
export const OWNER = 'OWNER';

/** A set of the four abilities that decide access, a bit for each. */
export type Abilities = number;

const USE_CATALOG = 1;
const USE_SCHEMA = 2;
const SELECT = 4;
const MODIFY = 8;

export const Ability = z.enum(['read', 'write']);

export type Ability = z.infer<typeof Ability>;

/** The privilege on the table comes first. */
export const PRIVILEGES_NEEDED = {
  read: [SELECT, USE_SCHEMA, USE_CATALOG],
  write: [MODIFY, USE_SCHEMA, USE_CATALOG],
} as const;

const BY_NAME = new Map(Object.entries({ USE_CATALOG, USE_SCHEMA, SELECT, MODIFY }));

const BY_ALL_PRIVILEGES: Record<Level, Abilities> = {
  catalog: USE_CATALOG | USE_SCHEMA | SELECT | MODIFY,
  schema: USE_SCHEMA | SELECT | MODIFY,
  table: SELECT | MODIFY,
};

/** Owning a parent allows managing its children, not reading them. */
const BY_OWNING: Record<Level, Abilities> = {
  catalog: USE_CATALOG,
  schema: USE_SCHEMA,
  table: SELECT | MODIFY,
};

export function abilitiesOf(via: AccessOrigin[]): Abilities {
  let abilities = 0;

  for (const { privilege, level } of via) {
    if (privilege === OWNER) abilities |= BY_OWNING[level];
    else if (privilege === 'ALL_PRIVILEGES') abilities |= BY_ALL_PRIVILEGES[level];
    else abilities |= BY_NAME.get(privilege) ?? 0;
  }

  return abilities;
}

export function can(ability: Ability, via: AccessOrigin[]): boolean {
  const held = abilitiesOf(via);

  return PRIVILEGES_NEEDED[ability].every((privilege) => held & privilege);
}

/** A phrase for each place, such as "USE_SCHEMA, SELECT on schema a.b, through analysts". */
export function describeOrigins(via: AccessOrigin[]): string[] {
  const placeOf = ({ level, on, through }: AccessOrigin): string => {
    const object = level === 'table' ? 'on the table' : `on ${level} ${on}`;

    return through.length === 0 ? object : `${object}, through ${through.join(' > ')}`;
  };

  return [...groupBy(via, placeOf)].map(
    ([place, origins]) => `${origins.map(({ privilege }) => privilege).join(', ')} ${place}`,
  );
}

export function toEntry(principal: string, type: PrincipalType, via: AccessOrigin[]): AccessEntry {
  const abilities = abilitiesOf(via);
  const missing: string[] = [];

  if (abilities & (SELECT | MODIFY)) {
    if (!(abilities & USE_CATALOG)) missing.push('USE_CATALOG');
    if (!(abilities & USE_SCHEMA)) missing.push('USE_SCHEMA');
  }

  return {
    principal,
    type,
    read: can('read', via),
    write: can('write', via),
    privileges: sortedUnique(via.map(({ privilege }) => privilege)),
    via,
    missing,
  };
}
