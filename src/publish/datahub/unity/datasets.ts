import { isViewType, METRIC_VIEW_TYPE } from '../../../model/table-types.js';
import {
  dataPlatformInstance,
  globalTags,
  ownedEntity,
  placedAt,
  recordOf,
  subTypes,
  tagEntities,
  viewProperties,
} from '../aspects.js';
import { duplicateMarks } from '../duplicates.js';
import type { Aspect, EntityAspects, Lister } from '../entity.js';
import { tableUrn } from '../naming.js';
import { type Upstream, upstreamLineage } from '../upstream-lineage.js';
import { type DatasetDetails, gatherFacts } from './facts.js';
import { throughMeasures } from './measures.js';
import { datasetProperties } from './properties.js';
import { schemaOf } from './schema.js';
import { siblingEntities, siblingOf } from './siblings.js';
import { tableTag } from './tags.js';
import { UnityMapping } from './unity-mapping.js';

/** Each table, with the tags, queries and sibling that it refers to. */
export const listDatasets: Lister = async function* (sourceView, after) {
  const workspace = await UnityMapping.of(sourceView);
  const marks = await duplicateMarks(sourceView);

  for await (const { items: tables, cursor } of sourceView.tables(after)) {
    const facts = await gatherFacts(sourceView, tables);

    const datasets = facts.map((each) => dataset(each, workspace, marks.get(each.table.key)));
    const queries = facts.flatMap(({ lineage }) => lineage.queries);
    const siblings = await siblingEntities(workspace, tables);
    const entities = [...tagEntities(datasets), ...queries, ...datasets, ...siblings];

    yield { items: entities.map(recordOf), cursor };
  }
};

function dataset(
  facts: DatasetDetails,
  workspace: UnityMapping,
  duplicateMark: Aspect | undefined,
): EntityAspects {
  const { table, tags, lineage } = facts;
  const { rules, source } = workspace;

  const urn = tableUrn(table, rules);
  const parts = workspace.partsOf(table.name);
  const sibling = siblingOf(table, workspace);
  const hasMeasureEdges = facts.metricView && source.reads.sql.metricViewsDraw === 'column_edges';

  const inflows: Upstream[] = [
    ...(sibling ? [{ dataset: sibling, manner: 'sibling' as const, columns: [] }] : []),
    ...(hasMeasureEdges ? throughMeasures(urn, facts) : lineage.inflows),
  ];

  return ownedEntity('dataset', urn, {
    datasetProperties: datasetProperties(facts, workspace),
    subTypes: subTypes(subTypeOf(table.type)),
    schemaMetadata: schemaOf(urn, facts, rules),
    viewProperties: viewAspect(facts),
    ...placedAt(workspace.placementOf(parts)),
    dataPlatformInstance: source.datahub.ingest_data_platform_instance_aspect
      ? dataPlatformInstance({ ...rules, instance: rules.workspace ?? rules.instance })
      : undefined,
    ownership: workspace.ownershipOf(table.name, table.owner),
    globalTags: globalTags(tags.map(tableTag)),
    domains: workspace.domainsOf(parts),
    siblings: sibling === undefined ? undefined : { siblings: [sibling], primary: false },
    upstreamLineage: upstreamLineage(urn, inflows),
    structuredProperties: duplicateMark,
  });
}

function subTypeOf(type: string): string {
  if (type === METRIC_VIEW_TYPE) return 'Metric View';

  return isViewType(type) ? 'View' : 'Table';
}

function viewAspect({ table, view, metricView }: DatasetDetails): Aspect | undefined {
  if (metricView?.yaml) {
    const { isMaterialized, yaml } = metricView;

    return { materialized: isMaterialized, viewLogic: yaml, viewLanguage: 'YAML' };
  }

  return table.type === METRIC_VIEW_TYPE ? undefined : viewProperties(table.type, view);
}
