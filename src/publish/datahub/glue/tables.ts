import {
  type ColumnTag,
  isViewType,
  type Table,
  type Tag,
  type ViewContent,
} from '../../../model/inventory.js';
import {
  dataPlatformInstance,
  globalTags,
  ownedEntity,
  ownership,
  placedAt,
  recordOf,
  schemaMetadata,
  subTypes,
  tagEntities,
  viewProperties,
  WHOLE_TABLE,
} from '../aspects.js';
import { duplicateMarks } from '../duplicates.js';
import type { Aspect, EntityAspects } from '../entity.js';
import { lineageInto } from '../lineage.js';
import { dottedName, type Rules, rulesOf } from '../naming.js';
import { type Upstream, upstreamLineage } from '../upstream-lineage.js';
import { userUrn } from '../urns.js';
import { databaseUrn, domainFinder } from './databases.js';
import { type GlueDataset, listDatasets } from './datasets.js';
import { schemaFields, shownColumns } from './fields.js';
import { glueListing } from './glue-listing.js';
import { datasetProperties } from './properties.js';
import { inflowsFromStorage } from './storage.js';
import { associations } from './tags.js';

/** What the store keeps apart from the table itself. */
interface Details {
  view: ViewContent | undefined;
  tags: Tag[];
  columnTags: ColumnTag[] | undefined;
  inflows: Upstream[];
  domain: Aspect | undefined;
  duplicateMark: Aspect | undefined;
}

export const tables = glueListing('tables', async function* (estate, after) {
  const rules = rulesOf(estate);
  const domainOf = domainFinder(estate);
  const marks = await duplicateMarks(estate);

  for await (const { items, ...page } of listDatasets(estate, after)) {
    const keys = items.map(({ key }) => key);

    const views = await estate.recordsOf('views', keys);
    const storageTags = await estate.recordsOf('storage_tags', keys);
    const tableTags = await estate.recordsOf('table_tags', keys);
    const columnTags = await estate.recordsOf('column_tags', keys);
    const lineages = await lineageInto(estate, keys);
    const fromStorage = await inflowsFromStorage(estate, items);

    const datasets = items.map((dataset) => {
      const { key, name } = dataset;

      return toEntity(dataset, rules, {
        view: views.get(key),
        tags: [...(storageTags.get(key) ?? []), ...(tableTags.get(key) ?? [])],
        columnTags: columnTags.get(key),
        inflows: [...(fromStorage.get(key) ?? []), ...(lineages.get(key)?.inflows ?? [])],
        domain: domainOf(dottedName(name, rules)),
        duplicateMark: marks.get(key),
      });
    });

    const queries = [...lineages.values()].flatMap((lineage) => lineage.queries);

    yield { ...page, items: [...tagEntities(datasets), ...queries, ...datasets].map(recordOf) };
  }
});

/** A table's URN may have its owner's instance, but it is always browsed under the source's own. */
function toEntity(dataset: GlueDataset, rules: Rules, details: Details): EntityAspects {
  const { urn, name, type, owner } = dataset;
  const { platform, instance } = rules;

  const origins = { database: databaseUrn(name.schema, rules), table: urn };
  const columns = shownColumns(dataset);
  const fields = columns && schemaFields(columns, details.columnTags, origins);

  const entity = ownedEntity('dataset', urn, {
    datasetProperties: datasetProperties(dataset),
    schemaMetadata: fields && schemaMetadata(dottedName(name, rules), platform, { fields }),
    subTypes: subTypes(isViewType(type) ? 'View' : 'Table'),
    viewProperties: viewProperties(type, details.view),
    dataPlatformInstance: dataPlatformInstance({ platform, instance }),
    ownership: ownership(owner ? userUrn(owner) : undefined),
    globalTags: globalTags(associations(details.tags, origins)),
    domains: details.domain,
    structuredProperties: details.duplicateMark,
    upstreamLineage: upstreamLineage(urn, details.inflows),
    ...placedAt({ platform, instance, containers: [origins.database] }),
  });

  return { ...entity, events: operations(dataset) };
}

function operations({ createdAt, updatedAt }: Table): EntityAspects['events'] {
  const times = { CREATE: createdAt, UPDATE: updatedAt === createdAt ? null : updatedAt };

  return Object.entries(times)
    .filter(([, time]) => time !== null)
    .map(([operationType, time]) => ({
      aspectName: 'operation',
      aspect: {
        timestampMillis: time,
        partitionSpec: WHOLE_TABLE,
        operationType,
        lastUpdatedTimestamp: time,
      },
    }));
}
