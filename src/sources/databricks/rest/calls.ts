import { fullName, type ObjectName, type TableName } from '../../../model/names.js';
import { type ListCall, type RestCall, UNITY_API } from './client.js';

// Every request to a workspace's API. Names are the source's own, with no platform instance.

const LINEAGE_API = '/api/2.0/lineage-tracking';

/** Without this, what can be reached only through BROWSE is left out. */
const BROWSE = { include_browse: 'true' };

const WORKSPACE_PAGE = { page_size: '100' };

/** A page size of 0 lets the service choose, and is what turns paging on. */
function listing(
  list: string,
  doing: string,
  query: RestCall['query'],
  pageSize: number,
): ListCall {
  return {
    path: `${UNITY_API}/${list}`,
    list,
    query: { ...query, max_results: String(pageSize) },
    doing: `Listing ${doing} over REST`,
  };
}

export function listCatalogs(pageSize = 0): ListCall {
  return listing('catalogs', 'catalogs', BROWSE, pageSize);
}

export function listConnections(): ListCall {
  return listing('connections', 'connections', {}, 0);
}

export function listSchemas(catalog: string, pageSize = 0): ListCall {
  const query = { catalog_name: catalog, ...BROWSE };

  return listing('schemas', `the schemas of ${catalog}`, query, pageSize);
}

export function listTables(
  { catalog, schema }: Omit<TableName, 'table'>,
  { pageSize = 0, omitsColumns = false } = {},
): ListCall {
  const query = {
    catalog_name: catalog,
    schema_name: schema,
    ...BROWSE,
    omit_columns: omitsColumns ? 'true' : undefined,
  };

  return listing('tables', `the tables of ${fullName({ catalog, schema })}`, query, pageSize);
}

export function listTableSummaries(catalog: string): ListCall {
  return {
    ...listing('table-summaries', `the tables of ${catalog}`, { catalog_name: catalog }, 0),
    list: 'tables',
  };
}

/** A catalog, a schema or a table, by how many parts its name has. */
export function getObject(name: ObjectName): RestCall {
  const type = typeOf(name);
  const subject = {
    catalog: `the catalog ${name.catalog}`,
    schema: `the schema ${fullName(name)}`,
    table: fullName(name),
  };

  return {
    path: `${UNITY_API}/${type}s/${encodeURIComponent(dotted(name))}`,
    query: BROWSE,
    doing: `Reading ${subject[type]} over REST`,
  };
}

/** The effective permissions include the grants that the object inherits. */
export function listGrants(
  name: ObjectName,
  route: 'permissions' | 'effective-permissions' = 'permissions',
): ListCall {
  return {
    path: `${UNITY_API}/${route}/${typeOf(name)}/${encodeURIComponent(dotted(name))}`,
    list: 'privilege_assignments',
    query: { max_results: '0' },
    doing: `Reading the grants on ${fullName(name)} over REST`,
  };
}

/** The attribute-based policies on a table, and on its schema and catalog. */
export function listPolicies(table: TableName): ListCall {
  return {
    path: `${UNITY_API}/policies/table/${encodeURIComponent(dotted(table))}`,
    list: 'policies',
    query: { include_inherited: 'true' },
    doing: `Listing the policies on ${fullName(table)} over REST`,
  };
}

export function getTableLineage(table: TableName): RestCall {
  return {
    path: `${LINEAGE_API}/table-lineage`,
    query: { table_name: dotted(table), include_entity_lineage: 'true' },
    doing: `Reading the lineage of ${fullName(table)} over REST`,
  };
}

export function getColumnLineage(table: TableName, column: string): RestCall {
  return {
    path: `${LINEAGE_API}/column-lineage`,
    query: { table_name: dotted(table), column_name: column },
    doing: `Reading the column lineage of ${fullName(table)} over REST`,
  };
}

export function listHistory(from: number, to: number, pageSize: number): ListCall {
  const size = { max_results: String(pageSize) };

  return {
    path: '/api/2.0/sql/history/queries',
    list: 'res',
    query: {
      'filter_by.query_start_time_range.start_time_ms': String(from),
      'filter_by.query_start_time_range.end_time_ms': String(to),
      'filter_by.statuses': 'FINISHED',
      ...size,
    },
    laterQuery: size,
    doing: 'Reading the query history over REST',
  };
}

export function listDashboards(): ListCall {
  return {
    path: '/api/2.0/lakeview/dashboards',
    list: 'dashboards',
    query: { ...WORKSPACE_PAGE, show_trashed: 'true' },
    doing: 'Listing dashboards over REST',
  };
}

export function listSavedQueries(): ListCall {
  return {
    path: '/api/2.0/sql/queries',
    list: 'results',
    query: WORKSPACE_PAGE,
    doing: 'Listing saved queries over REST',
  };
}

export function listGenieSpaces(): ListCall {
  return {
    path: '/api/2.0/genie/spaces',
    list: 'spaces',
    query: WORKSPACE_PAGE,
    doing: 'Listing Genie spaces over REST',
  };
}

export function getMetastoreSummary(): RestCall {
  return { path: `${UNITY_API}/metastore_summary`, doing: 'Reading the metastore over REST' };
}

export function getIdentity(): RestCall {
  return { path: '/api/2.0/preview/scim/v2/Me', doing: 'Asking who the reader is' };
}

function typeOf({ schema, table }: ObjectName): 'catalog' | 'schema' | 'table' {
  return (table && 'table') || (schema && 'schema') || 'catalog';
}

/** The API takes names unquoted. No part of one can hold a dot. */
function dotted({ catalog, schema, table }: ObjectName): string {
  return [catalog, schema, table].filter(Boolean).join('.');
}
