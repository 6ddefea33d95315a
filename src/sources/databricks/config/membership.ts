import { findKey } from 'es-toolkit/object';
import type { ConfigureContext } from '../../source.js';
import type { UnityCatalogKeys } from './keys.js';
import { resolveOwnCredential, type Workspace } from './workspace.js';

export type MembershipRoute =
  /** With `own`, SCIM signs in with another credential than the warehouse does. */
  | { from: 'scim'; own: Workspace | undefined }
  | { from: 'table'; table: string }
  /** Only the names of the groups, without their members. */
  | { from: 'scim_names' };

/** Undefined if the config names no route. A snapshot may still have a table of its own. */
export function resolveMembership(
  keys: UnityCatalogKeys,
  workspace: Workspace,
  { file, at, isRecipe }: ConfigureContext,
): MembershipRoute | undefined {
  const { scim, group_membership_table: table } = keys;

  // DataHub asks SCIM which owners are groups, and their URNs depend on the answer.
  const hasOwners = keys.include_ownership ?? keys.include_table_ownership;
  const namesOwners = isRecipe && hasOwners && !keys.snapshot_schema;

  if (namesOwners && scim === undefined && table === undefined) return { from: 'scim_names' };

  if (!scim?.enabled) return table === undefined ? undefined : { from: 'table', table };

  if (table !== undefined) {
    throw file.error(
      [...at, 'group_membership_table'],
      'is given along with scim, and membership comes from one place. Remove one.',
    );
  }

  const credential = resolveOwnCredential(scim, workspace.origin, file, [...at, 'scim']);

  return { from: 'scim', own: credential && { ...workspace, credential } };
}

/** The route under `group_membership_only`, which rules out every route but SCIM. */
export function scimOnly(
  route: MembershipRoute | undefined,
  keys: UnityCatalogKeys,
  { file, at }: ConfigureContext,
): MembershipRoute {
  const conflicts = {
    snapshot_schema: keys.snapshot_schema !== undefined,
    group_membership_table: keys.group_membership_table !== undefined,
    scim: keys.scim?.enabled === false,
  };
  const key = findKey(conflicts, Boolean);

  if (key !== undefined) {
    throw file.error(
      [...at, key],
      'is given along with group_membership_only, which reads SCIM and nothing else. Remove one.',
    );
  }

  return { from: 'scim', own: route?.from === 'scim' ? route.own : undefined };
}
