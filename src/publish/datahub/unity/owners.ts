import { readParts } from '../../../features/inventory/store/records.js';
import { principalKey, typeByName } from '../../../model/principals.js';
import type { Source } from '../../../sources/source.js';
import type { View } from '../../../store/schema.js';
import { groupUrn, userUrn } from '../urns.js';

export type OwnerNamer = (owner: string) => string;

/**
 * An owner is a group if membership lists a group of that name, and a service principal goes by
 * its display name. Where membership is not read, the name alone must say what it is.
 */
export async function loadOwners(view: View, source: Source): Promise<OwnerNamer> {
  const groups = new Set<string>();
  const displayNames = new Map<string, string>();

  for (const { content } of await readParts(view, 'group_membership', '')) {
    const key = principalKey(content.name);

    if (content.type === 'group') groups.add(key);
    if (content.type === 'service_principal' && content.display)
      displayNames.set(key, content.display);
  }

  return (owner) => {
    const key = principalKey(owner);
    const isGroup = groups.has(key) || (!source.knowsGroups && typeByName(owner) === 'group');

    return isGroup ? groupUrn(owner) : userUrn(displayNames.get(key) ?? owner);
  };
}
