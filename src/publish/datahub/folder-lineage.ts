import { nodeKey } from '../../model/lineage.js';
import type { Listing } from '../sink.js';
import { recordOf } from './aspects.js';
import type { EntityAspects } from './entity.js';
import { isDrawn, lineageInto } from './lineage.js';
import { namerFor } from './naming.js';
import { upstreamLineage } from './upstream-lineage.js';

/** The lineage of the folders that a source's tables are written to, which no source has as a table. */
export const folderLineage: Listing<EntityAspects> = {
  name: 'folder lineage',

  async *read(estate, after) {
    for await (const { items, cursor } of estate.list('tables', after)) {
      const outgoing = await estate.edgesOf(
        items.map(({ key }) => key),
        'downstream',
      );
      const folders = new Map(
        [...outgoing.values()]
          .flat()
          .filter((edge) => edge.target.kind === 'location' && isDrawn(edge, estate))
          .map(({ target }) => [nodeKey(target), target]),
      );

      const namer = await namerFor(estate, []);
      const lineages = await lineageInto(estate, [...folders.keys()]);

      const entities = [...folders].flatMap(([key, folder]): EntityAspects[] => {
        const { inflows = [], queries = [] } = lineages.get(key) ?? {};
        const urn = namer.node(folder);
        const aspect = upstreamLineage(urn, inflows);

        return aspect
          ? [
              ...queries,
              { urn, type: 'dataset', aspects: { upstreamLineage: aspect }, isOwned: false },
            ]
          : [];
      });

      // A job may list the same folder, with other aspects.
      const records = entities.map((entity) =>
        entity.type === 'dataset'
          ? { key: `${entity.urn} lineage`, body: entity }
          : recordOf(entity),
      );

      yield { items: records, cursor };
    }
  },
};
