import type { Cursor, Page } from '../../../model/reads.js';
import { platformOf } from '../../../sources/registry.js';
import type { Listing, SinkRecord } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import type { EntityAspects } from '../entity.js';

/** A listing that is empty for any source but Glue's. */
export function glueListing(
  name: string,
  read: (
    estate: SourceView,
    after: Cursor | undefined,
  ) => AsyncIterable<Page<SinkRecord<EntityAspects>>>,
): Listing<EntityAspects> {
  return {
    name: `glue ${name}`,

    async *read(estate, after) {
      if (platformOf(estate.source) === 'glue') yield* read(estate, after);
    },
  };
}
