import type { Cursor, Page } from '../../../model/source.js';
import type { GlueConfig } from '../../../sources/source-config.js';
import type { Listing, SinkRecord } from '../../sink.js';
import type { Estate } from '../../source-view.js';
import type { Entity } from '../entity.js';

export type GlueEstate = Estate & { source: GlueConfig };

/** A listing that is empty for any source but Glue's. */
export function glueListing(
  name: string,
  read: (estate: GlueEstate, after: Cursor | undefined) => AsyncIterable<Page<SinkRecord<Entity>>>,
): Listing<Entity> {
  return {
    name: `glue ${name}`,

    async *read(estate, after) {
      if (isGlue(estate)) yield* read(estate, after);
    },
  };
}

function isGlue(estate: Estate): estate is GlueEstate {
  return estate.source.type === 'glue';
}
