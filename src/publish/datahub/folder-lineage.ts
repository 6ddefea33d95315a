import { nodeKey } from '../../model/lineage.js';
import { recordOf } from './aspects.js';
import type { Lister } from './entity.js';
import { isDrawn, lineageInto } from './lineage.js';
import { namerFor } from './naming.js';
import { folderRecord } from './upstream-lineage.js';

/** The lineage of the folders that a source's tables are written to, which no source has as a table. */
export const listFolderLineage: Lister = async function* (sourceView, after) {
  for await (const { items, cursor } of sourceView.list('tables', after)) {
    const keys = items.map(({ key }) => key);
    const outgoing = await sourceView.edgesOf(keys, 'downstream');
    const folders = new Map(
      [...outgoing.values()]
        .flat()
        .filter((edge) => edge.target.kind === 'location' && isDrawn(edge, sourceView))
        .map(({ target }) => [nodeKey(target), target]),
    );

    const namer = await namerFor(sourceView, []);
    const lineages = await lineageInto(sourceView, [...folders.keys()]);

    const records = [...folders].flatMap(([key, folder]) => {
      const { inflows = [], queries = [] } = lineages.get(key) ?? {};
      const record = folderRecord(namer.node(folder), inflows);

      return record ? [...queries.map(recordOf), record] : [];
    });

    yield { items: records, cursor };
  }
};
