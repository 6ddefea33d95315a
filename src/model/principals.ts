import { z } from 'zod';

export const PrincipalType = z.enum(['group', 'user', 'service_principal']);

export type PrincipalType = z.infer<typeof PrincipalType>;

/** Unity Catalog's name for everyone. */
export const EVERYONE = 'account users';

/** As a group lists it. Null is what the source did not say. */
export interface Member {
  id: string | null;
  display: string | null;
  email: string | null;
  type: PrincipalType | null;
}

/** A group, or someone whom groups list by id. Ids mean something only within one source. */
export type Principal =
  | { type: 'group'; id: string | null; name: string; members: Member[] }
  | {
      type: 'user' | 'service_principal';
      id: string;
      /** What grants call it: a user name or an application id. */
      name: string;
      display: string | null;
      email: string | null;
    };

/** Whether a source shows everyone's grants, or else why that is in doubt. */
export type GrantVisibility = 'whole' | 'declared_partial' | 'unproven' | 'one_reader';

/** The code of the warning that the grants on some objects could not be asked for. */
export const GRANTS_DENIED = 'grants_denied';

export const MEMBERSHIP_COLUMNS =
  'group_name, and member_email, member_display or member_id (see docs/reference/access.md)';

const APPLICATION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** Principals match without regard to case, or to the kind of space that a spreadsheet has left. */
export function principalKey(name: string): string {
  return name.toLowerCase().replaceAll('\u00a0', ' ');
}

/** A grant does not give its grantee's type, so the type is guessed from the name. */
export function typeByName(name: string): PrincipalType {
  if (name.includes('@')) return 'user';

  return APPLICATION_ID.test(name) ? 'service_principal' : 'group';
}
