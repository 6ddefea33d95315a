import type { Listing } from '../sink.js';
import { duplicateDefinitions } from './duplicates.js';
import type { EntityAspects } from './entity.js';
import { folderLineage } from './folder-lineage.js';
import { glueListings } from './glue/listings.js';
import { unityListings } from './unity/listings.js';
import { historyQueries } from './usage/query-listing.js';
import { tableUsage } from './usage/table-listing.js';

/** What is sent, in order: whatever an entity refers to comes before it. */
export function datahubListings(): Listing<EntityAspects>[] {
  // An edge's statement may be in the history too, which knows who ran it, and so goes first.
  return [
    duplicateDefinitions,
    ...glueListings,
    historyQueries,
    ...unityListings,
    folderLineage,
    tableUsage,
  ];
}
