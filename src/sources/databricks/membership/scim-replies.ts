import { z } from 'zod';
import type { Member, Principal, PrincipalType } from '../../../model/principals.js';
import { name, text } from '../rows/cells.js';
import { inCanonicalOrder } from '../rows/inventory.js';

const TYPES_BY_LIST = new Map<string | undefined, PrincipalType>([
  ['Users', 'user'],
  ['Groups', 'group'],
  ['ServicePrincipals', 'service_principal'],
]);

const member = z.object({ value: text, display: text, $ref: text }).transform(
  ({ value, display, $ref }): Member => ({
    id: value,
    display,
    email: null,
    type: TYPES_BY_LIST.get($ref?.split('/').at(-2)) ?? null,
  }),
);

const emails = z.array(z.object({ value: text })).catch([]);

export const SCIM_REPLIES: Record<
  'Groups' | 'Users' | 'ServicePrincipals',
  z.ZodType<Principal>
> = {
  Groups: z
    .object({ id: text, displayName: name, members: z.array(member).nullish() })
    .transform(({ id, displayName, members }) => ({
      type: 'group' as const,
      id,
      name: displayName,
      members: inCanonicalOrder(members ?? []),
    })),

  Users: z
    .object({ id: name, userName: name, displayName: text, emails })
    .transform(({ id, userName, displayName, emails }) => ({
      type: 'user' as const,
      id,
      name: userName,
      display: displayName,
      email: userName.includes('@') ? userName : (emails[0]?.value ?? null),
    })),

  ServicePrincipals: z
    .object({ id: name, applicationId: name, displayName: text })
    .transform(({ id, applicationId, displayName }) => ({
      type: 'service_principal' as const,
      id,
      name: applicationId,
      display: displayName,
      email: null,
    })),
};
