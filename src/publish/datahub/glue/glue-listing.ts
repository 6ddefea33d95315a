import type { Cursor, Page } from '../../../model/source.js';
import type { GlueConfig } from '../../../sources/source-config.js';
import type { Listing, SinkRecord } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import type { EntityAspects } from '../entity.js';

export type GlueEstate = SourceView & { source: GlueConfig };

/** A listing that is empty for any source but Glue's. */
export function glueListing(
  name: string,
  read: (
    estate: GlueEstate,
    after: Cursor | undefined,
  ) => AsyncIterable<Page<SinkRecord<EntityAspects>>>,
): Listing<EntityAspects> {
  return {
    name: `glue ${name}`,

    async *read(estate, after) {
      if (isGlue(estate)) yield* read(estate, after);
    },
  };
}

function isGlue(estate: SourceView): estate is GlueEstate {
  return estate.source.type === 'glue';
}
