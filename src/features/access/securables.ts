import { GRANT_KINDS } from '../../model/inventory.js';
import { keyOf, type ObjectName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { readAllRecords, readRecords } from '../inventory/store/records.js';
import type { Securable } from './layers.js';

const GRANTS_ON = { catalogs: 'catalog_grants', schemas: 'schema_grants' } as const;

/** The owners and grants of some catalogs or schemas, combined across sources. */
export async function readNamespaces(
  view: View,
  kind: keyof typeof GRANTS_ON,
  names: ObjectName[],
): Promise<Securable[]> {
  const keys = names.map(keyOf);
  const described = await readRecords(view, kind, keys);
  const granted = await readRecords(view, GRANTS_ON[kind], keys);

  return names.map((name) => ({
    name,
    owner: described.get(keyOf(name))?.find(({ content }) => content.owner)?.content.owner ?? null,
    grants: granted.get(keyOf(name))?.flatMap(({ content }) => content) ?? [],
  }));
}

/** Each grant, and each ownership of a catalog or a schema, with the key of what it is on. */
export async function listHoldings(view: View): Promise<{ key: string; principal: string }[]> {
  const holdings: { key: string; principal: string }[] = [];

  for (const kind of GRANT_KINDS) {
    for (const { key, content } of await readAllRecords(view, kind))
      for (const { principal } of content) holdings.push({ key, principal });
  }

  for (const kind of ['catalogs', 'schemas'] as const) {
    for (const { key, content } of await readAllRecords(view, kind))
      if (content.owner !== null) holdings.push({ key, principal: content.owner });
  }

  return holdings;
}
