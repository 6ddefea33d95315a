import { platformOf } from '../../sources/registry.js';
import type { Listing } from '../sink.js';
import { listDuplicateDefinitions } from './duplicates.js';
import type { EntityAspects, Lister } from './entity.js';
import { listFolderLineage } from './folder-lineage.js';
import { listColumnParameters, listParameterDefinitions } from './glue/column-parameters.js';
import { listDatabases } from './glue/databases.js';
import { listJobs } from './glue/jobs.js';
import { listStorageLineage } from './glue/storage.js';
import { listTables } from './glue/tables.js';
import { listGlueProfiles, listUnityProfiles } from './profiles.js';
import { containerLister, listMetastore } from './unity/containers.js';
import { listDatasets } from './unity/datasets.js';
import { listFederationDefinitions } from './unity/federation.js';
import { listHistoryQueries } from './usage/query-listing.js';
import { listTableUsage } from './usage/table-listing.js';

/** What is sent, in order: whatever an entity refers to comes first. The ledger stores the names. */
const LISTINGS: [name: string, list: Lister, onlyFor?: 'glue' | 'databricks'][] = [
  ['duplicate properties', listDuplicateDefinitions],
  ['glue databases', listDatabases, 'glue'],
  ['glue tables', listTables, 'glue'],
  ['glue column parameter definitions', listParameterDefinitions, 'glue'],
  ['glue column parameters', listColumnParameters, 'glue'],
  ['glue storage lineage', listStorageLineage, 'glue'],
  ['glue profiles', listGlueProfiles, 'glue'],
  ['glue jobs', listJobs, 'glue'],
  // An edge's statement may be in the history too. That copy goes first, as it knows who ran it.
  ['history_queries', listHistoryQueries],
  ['federation properties', listFederationDefinitions, 'databricks'],
  ['unity metastore', listMetastore, 'databricks'],
  ['unity catalogs', containerLister('catalog'), 'databricks'],
  ['unity schemas', containerLister('schema'), 'databricks'],
  ['unity tables', listDatasets, 'databricks'],
  ['unity profiles', listUnityProfiles, 'databricks'],
  // Glue has no folder lineage, since only a job leads from one of its tables to a folder.
  ['folder lineage', listFolderLineage, 'databricks'],
  ['usage', listTableUsage],
];

export function datahubListings(): Listing<EntityAspects>[] {
  return LISTINGS.map(([name, list, onlyFor]) => ({
    name,

    async *read(sourceView, after, settled) {
      if (!onlyFor || platformOf(sourceView.source) === onlyFor)
        yield* list(sourceView, after, settled);
    },
  }));
}
