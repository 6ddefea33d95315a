import { mapValues } from 'es-toolkit/map';
import { DERIVED, readOwnRecords } from '../../features/inventory/store/records.js';
import type { StoredEdge } from '../../features/lineage/store/edges.js';
import { groupBy, largest } from '../../model/collections.js';
import type { ViewContent } from '../../model/inventory.js';
import { nodeKey } from '../../model/lineage.js';
import type { Link } from '../../model/links.js';
import { isHiveCatalog, parseTableName } from '../../model/names.js';
import { METRIC_VIEW_TYPE, RESOURCE_LINK_TYPE } from '../../model/table-types.js';
import { platformOf } from '../../sources/registry.js';
import type { SourceView } from '../source-view.js';
import type { EntityAspects } from './entity.js';
import { type Namer, namerFor, rulesOf, stampOfTarget } from './naming.js';
import { queryEntity, queryUrn, viewQueryUrn } from './queries.js';
import type { Upstream } from './upstream-lineage.js';
import { operationsOf } from './view-operations.js';

export interface Lineage {
  /** Make an aspect of them with `upstreamLineage`. */
  inflows: Upstream[];
  /** The statements that the edges point at. */
  queries: EntityAspects[];
}

interface LineageContext {
  sourceView: SourceView;
  namer: Namer;
  /** By the target's key, the text of a view. */
  texts: Map<string, ViewContent>;
  /** By the target's key, the link to a mirrored table that no source harvests. */
  mirrors: Map<string, Link>;
}

/** What leads into these nodes, by key, for those that have any lineage. */
export async function lineageInto(
  sourceView: SourceView,
  keys: string[],
): Promise<Map<string, Lineage>> {
  const found = [...(await sourceView.edgesOf(keys, 'upstream')).values()].flat();
  const edges = found.filter((edge) => isDrawn(edge, sourceView));

  const targetsOf = (isOne: (edge: StoredEdge) => boolean): string[] =>
    edges.filter(isOne).map(({ target }) => nodeKey(target));

  const ends = edges.flatMap(({ source, target }) => [nodeKey(source), nodeKey(target)]);
  const mirrored = targetsOf(mirrorsUnknownTable);

  const context: LineageContext = {
    sourceView,
    namer: await namerFor(sourceView, ends),
    texts: await sourceView.recordsOf('views', targetsOf(isFromText)),
    mirrors: await readOwnRecords(sourceView.view, DERIVED.federation, 'links', mirrored),
  };
  const byTarget = groupBy(edges, ({ target }) => nodeKey(target));

  return mapValues(byTarget, (incoming) => toLineage(incoming, context));
}

/** Whether an edge is sent here. Glue's jobs carry their own edges, and storage edges go apart. */
export function isDrawn(edge: StoredEdge, { source }: SourceView): boolean {
  if (edge.kind === 'LOCATION' || isFromUnknownDatabase(edge)) return false;

  return platformOf(source) !== 'glue' || edge.origins.some((origin) => origin !== 'job');
}

/**
 * DataHub draws no edge through a database link, as an unharvested owner would be an empty dataset.
 */
function isFromUnknownDatabase({ origins, source, target }: StoredEdge): boolean {
  return (
    origins.includes('resource_link') &&
    source.kind === 'missing' &&
    target.type !== RESOURCE_LINK_TYPE
  );
}

function isFromText({ origins }: StoredEdge): boolean {
  return origins.includes('view');
}

function mirrorsUnknownTable({ origins, source }: StoredEdge): boolean {
  return origins.includes('federation') && source.kind === 'missing';
}

function toLineage(edges: StoredEdge[], context: LineageContext): Lineage {
  const { sourceView, namer, mirrors, texts } = context;
  const { platform, instance } = rulesOf(sourceView);

  const [parsed] = edges.filter((edge) => mannerOf(edge, sourceView) === 'view');
  const view = parsed && texts.get(nodeKey(parsed.target));
  const operationOf = view && operationsOf(view);

  const drawn = edges.map((edge) => {
    const { source, target } = edge;
    const into = namer.node(target);
    const statement = statementOf(edge, into, context);

    const table = parseTableName(source.name)?.table ?? source.name;
    const mirror = mirrorsUnknownTable(edge) ? mirrors.get(nodeKey(target)) : undefined;
    const pairs = edge.columns.map((pair) => ({
      source: namer.column(source, pair.source),
      target: namer.column(target, pair.target),
    }));

    const inflow: Upstream = {
      dataset: namer.node(source, mirror && stampOfTarget(mirror, sourceView.source)),
      manner: mannerOf(edge, sourceView),
      lastSeen: edge.origins.includes('system_table') ? edge.lastSeen : null,
      query: statement?.urn,
      columns: pairs.map((pair) => ({ ...pair, operation: operationOf?.(table, pair) })),
    };

    return { inflow, into, statement, lastSeen: edge.lastSeen };
  });

  const queries = [...groupBy(drawn, ({ inflow }) => inflow.query).values()].flatMap((alike) => {
    const lastRun = largest(alike.map(({ lastSeen }) => lastSeen));
    const { statement, into } = alike.find(({ lastSeen }) => lastSeen === lastRun) ?? {};
    if (statement === undefined || into === undefined) return [];

    const inputs = alike.map(({ inflow: { dataset, columns } }) => ({
      dataset,
      columns: columns.map(({ source }) => source),
    }));
    const written = alike.flatMap(({ inflow }) => inflow.columns.map(({ target }) => target));
    const subjects = [...inputs, { dataset: into, columns: written }];

    return queryEntity({
      ...statement,
      platform,
      instance,
      // Of a view, DataHub lists every dataset before any column.
      subjects: statement.isView
        ? [...subjects.map(({ dataset }) => ({ dataset })), ...subjects]
        : subjects,
      lastRun: statement.isView ? null : lastRun,
    });
  });

  return { inflows: drawn.map(({ inflow }) => inflow), queries };
}

function statementOf(
  edge: StoredEdge,
  into: string,
  { sourceView: { source }, texts }: LineageContext,
): { urn: string; sql: string; isView: boolean } | undefined {
  const wantsQueries = source.reads.usage?.includeQueries ?? true;
  if (!wantsQueries || edge.target.type === METRIC_VIEW_TYPE) return undefined;

  const text = isFromText(edge) ? texts.get(nodeKey(edge.target))?.definition : undefined;
  if (text) return { urn: viewQueryUrn(into), sql: text, isView: true };
  if (!edge.sql) return undefined;

  return { urn: queryUrn(edge.sql), sql: edge.sql, isView: false };
}

function mannerOf(
  { kind, source, target }: StoredEdge,
  sourceView: SourceView,
): Upstream['manner'] {
  if (kind === 'COPY' || kind === 'LOCATION') return 'copy';
  if (source.kind === 'location') return 'load';
  if (target.type === METRIC_VIEW_TYPE) return 'metric';

  const isHive = isHiveCatalog(parseTableName(target.name)?.catalog ?? '');

  return kind === 'VIEW' && (isHive || platformOf(sourceView.source) === 'glue') ? 'view' : 'write';
}
