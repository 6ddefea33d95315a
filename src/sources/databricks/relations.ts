/**
 * `name` is a catalog, schema or table name, which Unity Catalog keeps in lower case. `flag` is the
 * string YES or NO. `json` is a struct or a map, which queries see as JSON text.
 */
export type ColumnType =
  | 'name'
  | 'string'
  | 'text'
  | 'flag'
  | 'int'
  | 'bigint'
  | 'double'
  | 'boolean'
  | 'timestamp'
  | 'date'
  | 'json';

export interface SystemRelation {
  /** Its name on a live workspace. Null for a table that users create themselves. */
  systemName: string | null;
  /** Every column that a query reads. The probe, the export and the snapshot all use this list. */
  columns: Record<string, ColumnType>;
  /** Columns without which a row means nothing. Any other that is missing reads as NULL. */
  identifying: string[];
  /** In `information_schema`, the column on which a scan needs an equality to be quick. */
  catalogColumn?: string;
  /** Sets of columns of which at least one must exist, though it may be NULL. */
  needsOneOf?: string[][];
  /** Columns that are a feature of their own. Its scope reports their lack, and no warning does. */
  featureColumns?: string[];
  /** What some columns are called where they do not have the names in `columns`. */
  otherNames?: Record<string, string>;
}

const TABLE_NAME = { table_catalog: 'name', table_schema: 'name', table_name: 'name' } as const;
const CONSTRAINT_NAME = {
  constraint_catalog: 'name',
  constraint_schema: 'name',
  constraint_name: 'name',
} as const;

const CATALOG = { catalog_name: 'name' } as const;
const SCHEMA = { ...CATALOG, schema_name: 'name' } as const;
const TAGGED_TABLE = { ...SCHEMA, table_name: 'name' } as const;

const DESCRIPTION = {
  comment: 'text',
  created: 'timestamp',
  created_by: 'string',
  last_altered: 'timestamp',
  last_altered_by: 'string',
} as const;

const GRANT = { grantee: 'string', privilege_type: 'string' } as const;

const LINEAGE_EVENT = {
  source_table_full_name: 'name',
  source_table_catalog: 'name',
  source_table_schema: 'name',
  source_table_name: 'name',
  source_path: 'string',
  source_type: 'string',
  target_table_full_name: 'name',
  target_table_catalog: 'name',
  target_table_schema: 'name',
  target_table_name: 'name',
  target_path: 'string',
  target_type: 'string',
  event_time: 'timestamp',
  event_date: 'date',
  direct_access: 'boolean',
  entity_type: 'string',
  entity_id: 'string',
  entity_metadata: 'json',
  workspace_id: 'string',
  created_by: 'string',
} as const;

const LINEAGE_ENDS = [
  ['source_table_full_name', 'source_table_name', 'source_path'],
  ['target_table_full_name', 'target_table_name', 'target_path'],
];

type Columns = SystemRelation['columns'];

/** The first identifying column is the catalog's name. */
function informationSchema(name: string, identifying: Columns, rest: Columns): SystemRelation {
  return {
    systemName: `system.information_schema.${name}`,
    columns: { ...identifying, ...rest },
    identifying: Object.keys(identifying),
    catalogColumn: Object.keys(identifying)[0],
  };
}

function privileges(name: string, securable: Columns): SystemRelation {
  return informationSchema(name, { ...securable, ...GRANT }, { inherited_from: 'string' });
}

function tags(name: string, tagged: Columns): SystemRelation {
  return informationSchema(name, { ...tagged, tag_name: 'string' }, { tag_value: 'text' });
}

/** Working queries name these by `table_catalog`, and the documentation by `catalog_name`. They are few. */
function protections(name: string, rest: Columns): SystemRelation {
  return {
    ...informationSchema(name, { ...TABLE_NAME, ...rest }, {}),
    catalogColumn: undefined,
    otherNames: { table_catalog: 'catalog_name', table_schema: 'schema_name' },
  };
}

/** A table with a row for each change to an object of a workspace, its deletion included. */
function changeLog(systemName: string, id: string, rest: Columns): SystemRelation {
  return {
    systemName,
    columns: {
      workspace_id: 'string',
      [id]: 'string',
      ...rest,
      change_time: 'timestamp',
      delete_time: 'timestamp',
    },
    identifying: [id],
  };
}

/** By the name that a snapshot's table or an export's file has. */
const RELATIONS = {
  catalogs: informationSchema('catalogs', CATALOG, { catalog_owner: 'string', ...DESCRIPTION }),
  schemata: informationSchema('schemata', SCHEMA, { schema_owner: 'string', ...DESCRIPTION }),
  tables: informationSchema('tables', TABLE_NAME, {
    table_type: 'string',
    table_owner: 'string',
    ...DESCRIPTION,
    data_source_format: 'string',
    storage_path: 'string',
  }),
  columns: informationSchema(
    'columns',
    { ...TABLE_NAME, column_name: 'text' },
    {
      ordinal_position: 'int',
      is_nullable: 'flag',
      full_data_type: 'string',
      data_type: 'string',
      partition_index: 'int',
      comment: 'text',
    },
  ),
  views: informationSchema('views', TABLE_NAME, { view_definition: 'text' }),

  catalog_privileges: privileges('catalog_privileges', CATALOG),
  schema_privileges: privileges('schema_privileges', SCHEMA),
  table_privileges: privileges('table_privileges', TABLE_NAME),

  catalog_tags: tags('catalog_tags', CATALOG),
  schema_tags: tags('schema_tags', SCHEMA),
  table_tags: tags('table_tags', TAGGED_TABLE),
  column_tags: tags('column_tags', { ...TAGGED_TABLE, column_name: 'text' }),

  table_constraints: informationSchema(
    'table_constraints',
    { ...CONSTRAINT_NAME, ...TABLE_NAME, constraint_type: 'string' },
    {},
  ),
  key_column_usage: informationSchema(
    'key_column_usage',
    { ...CONSTRAINT_NAME, column_name: 'text' },
    { ...TABLE_NAME, ordinal_position: 'int', position_in_unique_constraint: 'int' },
  ),
  referential_constraints: informationSchema('referential_constraints', CONSTRAINT_NAME, {
    unique_constraint_catalog: 'name',
    unique_constraint_schema: 'name',
    unique_constraint_name: 'name',
  }),

  table_lineage: {
    systemName: 'system.access.table_lineage',
    columns: { ...LINEAGE_EVENT, statement_id: 'string' },
    identifying: [],
    needsOneOf: LINEAGE_ENDS,
  },
  column_lineage: {
    systemName: 'system.access.column_lineage',
    columns: { ...LINEAGE_EVENT, source_column_name: 'text', target_column_name: 'text' },
    identifying: [],
    needsOneOf: [...LINEAGE_ENDS, ['source_column_name'], ['target_column_name']],
  },
  query_history: {
    systemName: 'system.query.history',
    columns: {
      workspace_id: 'string',
      statement_id: 'string',
      statement_text: 'text',
      start_time: 'timestamp',
      statement_type: 'string',
      execution_status: 'string',
      executed_by: 'string',
      session_id: 'string',
      query_source: 'json',
    },
    identifying: ['statement_id'],
    needsOneOf: [['statement_text']],
  },

  jobs: {
    ...changeLog('system.lakeflow.jobs', 'job_id', {
      name: 'text',
      run_as_user_name: 'string',
      creator_user_name: 'string',
      run_as: 'string',
      creator_id: 'string',
      trigger: 'json',
    }),
    featureColumns: ['trigger'],
  },
  pipelines: changeLog('system.lakeflow.pipelines', 'pipeline_id', {
    name: 'text',
    run_as: 'string',
    created_by: 'string',
  }),
  workspaces_latest: {
    systemName: 'system.access.workspaces_latest',
    columns: { workspace_id: 'string', workspace_url: 'string' },
    identifying: ['workspace_id'],
  },
  audit: {
    systemName: 'system.access.audit',
    columns: {
      event_time: 'timestamp',
      event_date: 'date',
      service_name: 'string',
      action_name: 'string',
      user_identity: 'json',
      request_params: 'json',
      response: 'json',
    },
    identifying: ['service_name', 'action_name'],
    needsOneOf: [['request_params']],
  },
  alerts: changeLog('system.alert.alerts', 'alert_id', {
    display_name: 'text',
    owned_by: 'string',
    run_as: 'string',
  }),
  principals_latest: {
    systemName: 'system.access.principals_latest',
    columns: {
      principal_id: 'string',
      application_id: 'string',
      email: 'string',
      display_name: 'text',
    },
    identifying: ['principal_id'],
  },
  // Shares belong to the metastore and are few, so one scan reads them all.
  table_share_usage: {
    ...informationSchema(
      'table_share_usage',
      { ...TAGGED_TABLE, share_name: 'string' },
      { shared_as_schema: 'name', shared_as_table: 'name' },
    ),
    catalogColumn: undefined,
  },
  schema_share_usage: {
    ...informationSchema('schema_share_usage', { ...SCHEMA, share_name: 'string' }, {}),
    catalogColumn: undefined,
  },
  table_metrics_history: {
    systemName: 'system.storage.table_metrics_history',
    columns: {
      snapshot_date: 'date',
      table_id: 'string',
      ...TAGGED_TABLE,
      active_bytes: 'bigint',
      clone_details: 'json',
      table_creation_time: 'timestamp',
      table_dropped_time: 'timestamp',
    },
    identifying: Object.keys(TAGGED_TABLE),
    needsOneOf: [['snapshot_date'], ['active_bytes']],
  },
  usage: {
    systemName: 'system.billing.usage',
    columns: {
      record_id: 'string',
      workspace_id: 'string',
      sku_name: 'string',
      cloud: 'string',
      usage_date: 'date',
      usage_start_time: 'timestamp',
      usage_unit: 'string',
      usage_quantity: 'double',
      usage_metadata: 'json',
      record_type: 'string',
    },
    identifying: ['sku_name'],
    needsOneOf: [['usage_date'], ['usage_quantity'], ['usage_metadata']],
  },
  list_prices: {
    systemName: 'system.billing.list_prices',
    columns: {
      sku_name: 'string',
      cloud: 'string',
      usage_unit: 'string',
      currency_code: 'string',
      price_start_time: 'timestamp',
      price_end_time: 'timestamp',
      pricing: 'json',
    },
    identifying: ['sku_name'],
    needsOneOf: [['pricing']],
  },
  column_masks: protections('column_masks', { column_name: 'string' }),
  row_filters: protections('row_filters', {}),

  group_membership: {
    systemName: null,
    columns: {
      group_id: 'string',
      group_name: 'string',
      member_id: 'string',
      member_display: 'string',
      member_type: 'string',
      member_email: 'string',
    },
    identifying: ['group_name'],
    needsOneOf: [['member_email', 'member_display', 'member_id']],
  },
} satisfies Record<string, SystemRelation>;

export type RelationName = keyof typeof RELATIONS;

/** All that an export or a snapshot can hold. */
export const ALL_RELATIONS = Object.keys(RELATIONS) as RelationName[];

/** The relations that are system tables. */
export const SYSTEM_RELATIONS = ALL_RELATIONS.filter((name) => relation(name).systemName !== null);

/** What only extras read, starting with those that a workspace is likeliest to have. */
export const EXTRA_RELATIONS: RelationName[] = [
  'jobs',
  'pipelines',
  'workspaces_latest',
  'audit',
  'alerts',
  'principals_latest',
  'table_share_usage',
  'schema_share_usage',
  'table_metrics_history',
  'usage',
  'list_prices',
  'column_masks',
  'row_filters',
];

export function relation(name: RelationName): SystemRelation {
  return RELATIONS[name];
}

/** Selects a column by its other name, if it has one. */
export function byOtherName(name: RelationName, column: string): string {
  const otherName = relation(name).otherNames?.[column];

  return otherName ? `${otherName} AS ${column}` : column;
}

/** The columns that a relation cannot do without and that are not among those present. */
export function neededColumns(name: RelationName, present: ReadonlySet<string>): string[] {
  const { identifying, needsOneOf = [] } = relation(name);

  return [...identifying.map((column) => [column]), ...needsOneOf]
    .filter((choices) => !choices.some((column) => present.has(column)))
    .map((choices) => choices.join(' or '));
}

/** These spellings mean the same on Databricks and in DuckDB. */
export function sqlTypeOf(type: ColumnType): string {
  return ['name', 'text', 'flag', 'json'].includes(type) ? 'STRING' : type.toUpperCase();
}
