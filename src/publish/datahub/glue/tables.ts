import type { Table } from '../../../model/inventory.js';
import { isViewType } from '../../../model/table-types.js';
import {
  dataPlatformInstance,
  domainMatcher,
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
import type { EntityAspects, Lister } from '../entity.js';
import { lineageInto } from '../lineage.js';
import { dottedName, rulesOf } from '../naming.js';
import { upstreamLineage } from '../upstream-lineage.js';
import { userUrn } from '../urns.js';
import { databaseUrn } from './databases.js';
import { listDatasets } from './datasets.js';
import { schemaFields, shownColumns } from './fields.js';
import { datasetProperties } from './properties.js';
import { inflowsFromStorage } from './storage.js';
import { associations } from './tags.js';

export const listTables: Lister = async function* (sourceView, after) {
  const rules = rulesOf(sourceView);
  const { platform, instance } = rules;
  const domainsOf = domainMatcher(sourceView.source);
  const marks = await duplicateMarks(sourceView);

  for await (const { items, ...page } of listDatasets(sourceView, after)) {
    const keys = items.map(({ key }) => key);

    const views = await sourceView.recordsOf('views', keys);
    const storageTags = await sourceView.recordsOf('storage_tags', keys);
    const tableTags = await sourceView.recordsOf('table_tags', keys);
    const columnTags = await sourceView.recordsOf('column_tags', keys);
    const lineages = await lineageInto(sourceView, keys);
    const fromStorage = await inflowsFromStorage(sourceView, items);

    const datasets = items.map((dataset) => {
      const { key, urn, name, type, owner } = dataset;

      const origins = { database: databaseUrn(name.schema, rules), table: urn };
      const columns = shownColumns(dataset);
      const fields = columns && schemaFields(columns, columnTags.get(key), origins);
      const tags = [...(storageTags.get(key) ?? []), ...(tableTags.get(key) ?? [])];
      const inflows = [...(fromStorage.get(key) ?? []), ...(lineages.get(key)?.inflows ?? [])];

      const entity = ownedEntity('dataset', urn, {
        datasetProperties: datasetProperties(dataset),
        schemaMetadata: fields && schemaMetadata(dottedName(name, rules), platform, { fields }),
        subTypes: subTypes(isViewType(type) ? 'View' : 'Table'),
        viewProperties: viewProperties(type, views.get(key)),
        dataPlatformInstance: dataPlatformInstance(rules),
        ownership: ownership(owner ? userUrn(owner) : undefined),
        globalTags: globalTags(associations(tags, origins)),
        domains: domainsOf(dottedName(name, rules))[0],
        structuredProperties: marks.get(key),
        upstreamLineage: upstreamLineage(urn, inflows),
        // Its URN may have its owner's instance, but it is always browsed under the source's own.
        ...placedAt({ platform, instance, containers: [origins.database] }),
      });

      return { ...entity, events: operations(dataset) };
    });

    const queries = [...lineages.values()].flatMap((lineage) => lineage.queries);

    yield { ...page, items: [...tagEntities(datasets), ...queries, ...datasets].map(recordOf) };
  }
};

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
