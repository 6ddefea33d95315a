import type { Note } from '../../../model/notes.js';
import type { Source } from '../../../sources/source.js';
import type { Listing } from '../../sink.js';
import type { EntityAspects } from '../entity.js';
import { datahubListings } from '../listings.js';
import { transformed } from '../transformers/transform.js';
import type { Transformers } from '../transformers/transformer.js';

export interface Outgoing extends EntityAspects {
  /** The aspects for which its source's `incremental_*` keys, or a transformer's `semantics`, ask for patches. */
  incremental: string[];
}

/** Every listing, ready to be sent. `trim` may shorten an entity, and add a warning to the notes. */
export function outgoingListings(
  transformers: Transformers,
  trim: (entity: Outgoing, notes: Note[]) => Outgoing = (entity) => entity,
): Listing<Outgoing>[] {
  const patched = transformers.list.filter(({ isPatch }) => isPatch);

  return transformed(datahubListings(), transformers).map(({ name, read }) => ({
    name,

    async *read(sourceView, after, settled) {
      const forDatasets = incrementalAspects(sourceView.source);

      for await (const page of read(sourceView, after, settled)) {
        const notes = [...(page.notes ?? [])];

        const items = page.items.map(({ key, body, essence = body }) => {
          const incremental = [
            ...(body.type === 'dataset' ? forDatasets : []),
            ...patched.flatMap(({ aspect, entityTypes, givenTo }) =>
              givenTo || entityTypes.includes(body.type) ? aspect : [],
            ),
          ];
          const entity = { ...body, aspects: withStatus(body), incremental };

          return { key, body: trim(entity, notes), essence };
        });

        yield { ...page, items, notes };
      }
    },
  }));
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
