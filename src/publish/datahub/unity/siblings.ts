import { readTablesAt } from '../../../features/inventory/store/locations.js';
import { groupBy } from '../../../model/collections.js';
import type { Table, TableContent } from '../../../model/inventory.js';
import { normaliseLocation } from '../../../model/locations.js';
import { parseTableName } from '../../../model/names.js';
import { isExternalType } from '../../../model/table-types.js';
import { DEFAULT_ENV } from '../../../sources/datahub-settings.js';
import { sortedUnique } from '../../../text/phrases.js';
import type { EntityAspects } from '../entity.js';
import { externalUrn, tableUrn } from '../naming.js';
import type { UnityMapping } from './unity-mapping.js';

const OBJECT_STORAGE = /^(?:s3[an]?|gs|abfss?|wasbs?|adl|r2):\/\/(.+)$/is;

/** The `delta-lake` dataset that an external Delta table is another view of. */
export function siblingOf(
  { type, format, storagePath }: TableContent,
  { source, rules }: UnityMapping,
): string | undefined {
  const { emit_siblings, delta_lake_options: delta } = source.datahub;
  const name = OBJECT_STORAGE.exec(storagePath ?? '')?.[1];
  if (!emit_siblings || !name || !isExternalType(type) || format?.toUpperCase() !== 'DELTA')
    return undefined;

  const stamp = { instance: delta.platform_instance_name, env: delta.env ?? DEFAULT_ENV };

  return externalUrn({ ...stamp, platform: 'delta-lake', name }, rules);
}

/** The siblings of these tables. Each names all the source's tables on it, whichever page they are on. */
export async function siblingEntities(
  workspace: UnityMapping,
  tables: Table[],
): Promise<EntityAspects[]> {
  const { sourceView, rules } = workspace;

  const locations = tables.flatMap((table) =>
    table.storagePath && siblingOf(table, workspace) ? normaliseLocation(table.storagePath) : [],
  );
  const stored = [...(await readTablesAt(sourceView.view, locations)).values()]
    .flat()
    .filter(({ source }) => source === sourceView.source.id);

  const keys = stored.map(({ key }) => key);
  const contents = await sourceView.recordsOf('tables', keys);

  const pairs = stored.flatMap(({ key, fullName }) => {
    const [content, name] = [contents.get(key), parseTableName(fullName)];
    const sibling = content && siblingOf(content, workspace);

    return sibling && name ? { sibling, table: tableUrn({ name }, rules) } : [];
  });

  return [...groupBy(pairs, ({ sibling }) => sibling)].map(([urn, alike]) => ({
    urn,
    type: 'dataset',
    aspects: {
      siblings: { siblings: sortedUnique(alike.map(({ table }) => table)), primary: true },
    },
    isOwned: false,
  }));
}
