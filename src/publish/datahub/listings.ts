import { platformOf } from '../../sources/registry.js';
import type { Listing } from '../sink.js';
import { duplicateDefinitions } from './duplicates.js';
import type { EntityAspects } from './entity.js';
import { folderLineage } from './folder-lineage.js';
import { columnParameters, parameterDefinitions } from './glue/column-parameters.js';
import { databases } from './glue/databases.js';
import { jobs } from './glue/jobs.js';
import { profiles } from './glue/profiles.js';
import { storageLineage } from './glue/storage.js';
import { tables } from './glue/tables.js';
import { unityListings } from './unity/listings.js';
import { historyQueries } from './usage/query-listing.js';
import { tableUsage } from './usage/table-listing.js';

/** What is sent, in order: whatever an entity refers to comes before it. */
export function datahubListings(): Listing<EntityAspects>[] {
  const glue = [
    databases,
    tables,
    parameterDefinitions,
    columnParameters,
    storageLineage,
    profiles,
    jobs,
  ];

  return [
    duplicateDefinitions,
    ...onlyFor('glue', glue),
    // An edge's statement may be in the history too. That copy goes first, as it knows who ran it.
    historyQueries,
    // Glue has no folder lineage, since only a job leads from one of its tables to a folder.
    ...onlyFor('databricks', [...unityListings, folderLineage]),
    tableUsage,
  ];
}

/** The same listings, but empty for a source on any other platform. */
function onlyFor(platform: string, listings: Listing<EntityAspects>[]): Listing<EntityAspects>[] {
  return listings.map(({ name, read }) => ({
    name,

    async *read(estate, after) {
      if (platformOf(estate.source) === platform) yield* read(estate, after);
    },
  }));
}
