import type { Source } from '../../../sources/source.js';
import type { Listing } from '../../sink.js';
import type { EntityAspects } from '../entity.js';

export interface Outgoing extends EntityAspects {
  /** The aspects for which its source's `incremental_*` keys ask for patches. */
  incremental: string[];
}

export function withSwitches(listing: Listing<EntityAspects>): Listing<Outgoing> {
  return {
    name: listing.name,

    async *read(estate, after) {
      const forDatasets = incrementalAspects(estate.source);

      for await (const page of listing.read(estate, after)) {
        const items = page.items.map(({ key, body, essence }) => ({
          key,
          body: {
            ...body,
            aspects: withStatus(body),
            incremental: body.type === 'dataset' ? forDatasets : [],
          },
          essence: essence ?? body,
        }));

        yield { ...page, items };
      }
    },
  };
}

function incrementalAspects({ datahub }: Source): string[] {
  return [
    ...(datahub.incremental_lineage ? ['upstreamLineage'] : []),
    ...(datahub.incremental_properties ? ['datasetProperties'] : []),
    ...(datahub.incremental_ownership ? ['ownership'] : []),
  ];
}

/** Whatever can be soft-deleted must say that it is not, or it would stay hidden when it returns. */
function withStatus({ aspects, isOwned }: EntityAspects): EntityAspects['aspects'] {
  return isOwned ? { ...aspects, status: aspects.status ?? { removed: false } } : aspects;
}
