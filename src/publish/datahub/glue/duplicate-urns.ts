import { collect } from '../../../model/collections.js';
import type { InventoryContent } from '../../../model/inventory.js';
import { keyOf, type ObjectName } from '../../../model/names.js';
import { countedWarning, type Note } from '../../../model/notes.js';
import type { SourceView } from '../../source-view.js';

type Kind = 'schemas' | 'tables' | 'jobs';

interface Keyed {
  key: string;
  name: ObjectName;
  urn: string;
}

/**
 * A URN holds neither account nor region, so objects in two of a source's catalogs can share one.
 * The first catalog keeps it: they would otherwise overwrite each other at every publish.
 */
export async function withoutDuplicateUrns<Of extends Kind, Item extends Keyed>(
  sourceView: SourceView,
  kind: Of,
  items: Item[],
  urnOf: (name: ObjectName, content: InventoryContent[Of]) => string,
): Promise<Item[]> {
  const pages = await collect(sourceView.list('catalogs', undefined));
  const catalogs = pages.flatMap((page) => page.items.map(({ name }) => name.catalog));

  const rivalsOf = ({ key, name }: Keyed): { key: string; name: ObjectName }[] => {
    const tail = key.slice(keyOf({ catalog: name.catalog }).length);

    return catalogs
      .filter((catalog) => catalog < name.catalog)
      .map((catalog) => ({ key: keyOf({ catalog }) + tail, name: { ...name, catalog } }));
  };

  const rivals = items.flatMap(rivalsOf).map(({ key }) => key);
  const found = await sourceView.recordsOf(kind, rivals);

  return items.filter((item) =>
    rivalsOf(item).every(({ key, name }) => {
      const content = found.get(key);

      return content === undefined || urnOf(name, content) !== item.urn;
    }),
  );
}

export function duplicateUrnWarning(count: number, unit: 'table' | 'job'): Note {
  const cure =
    unit === 'table'
      ? 'Give each catalog an instance under catalog_to_platform_instance.'
      : 'Read each region as a source with an env of its own.';

  return countedWarning(
    'urn_taken',
    count,
    unit,
    `not published, for having the URN of a namesake in another Glue catalog. ${cure}`,
  );
}
