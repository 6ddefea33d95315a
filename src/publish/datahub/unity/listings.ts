import type { Cursor, Page } from '../../../model/source.js';
import type { Listing } from '../../sink.js';
import { recordOf } from '../aspects.js';
import type { EntityAspects } from '../entity.js';
import { listContainers, listMetastore } from './containers.js';
import { listDatasets } from './datasets.js';
import { listFederationDefinitions } from './federation.js';
import { unityProfiles } from './profiles.js';
import { UnityMapping } from './unity-mapping.js';

type Lister = (
  workspace: UnityMapping,
  after: Cursor | undefined,
) => AsyncIterable<Page<EntityAspects>>;

export const unityListings: Listing<EntityAspects>[] = [
  listing('federation properties', listFederationDefinitions),
  listing('unity metastore', listMetastore),
  listing('unity catalogs', (workspace, after) => listContainers(workspace, 'catalogs', after)),
  listing('unity schemas', (workspace, after) => listContainers(workspace, 'schemas', after)),
  listing('unity tables', listDatasets),
  unityProfiles,
];

function listing(name: string, list: Lister): Listing<EntityAspects> {
  return {
    name,

    async *read(estate, after) {
      const workspace = await UnityMapping.of(estate);

      for await (const { items, cursor } of list(workspace, after)) {
        yield { items: items.map(recordOf), cursor };
      }
    },
  };
}
