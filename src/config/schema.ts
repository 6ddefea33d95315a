import { z } from 'zod';
import { LOWEST_THRESHOLD, SCORERS } from '../model/duplicates.js';
import { splitName } from '../model/names.js';
import { serverKeys } from '../publish/datahub/config/server.js';
import { sinkKeys } from '../publish/sink-config.js';
import { restKeys } from '../sources/databricks/config/rest.js';
import { windowKeys } from '../sources/databricks/config/windows.js';
import { datahubKeys, datahubUnityKeys } from '../sources/datahub-settings.js';
import { encoding } from '../sources/export/encoding-key.js';
import {
  awsAccount,
  awsRegion,
  glueMappingKeys,
  glueServiceKeys,
  stampKeys,
} from '../sources/glue/config/keys.js';
import {
  allowDeny,
  flag,
  numberBetween,
  optionalText,
  section,
  text,
  webAddress,
  wholeNumberBetween,
} from './fields.js';

const percentage = numberBetween(0, 100);

/** For every type of source. */
const commonKeys = {
  ...datahubKeys.shape,
  platform_instance: optionalText,
  table_pattern: allowDeny,
  include_column_lineage: flag.default(true),
  include_view_lineage: flag.default(true),
  include_view_column_lineage: flag.default(true),
  store_sql: flag.default(true),
  mask_sql_literals: flag.optional(),
  fail_safe_threshold: percentage.optional(),
  stateful_ingestion: section({
    enabled: flag.optional(),
    remove_stale_metadata: flag.default(true),
    fail_safe_threshold: percentage.optional(),
  }).optional(),
};

const connectionDetails = section({
  ...stampKeys,
  platform: optionalText,
  database: optionalText,
  convert_urns_to_lowercase: flag.default(true),
  aws_region: awsRegion,
  aws_account_id: awsAccount,
  url: optionalText
    .transform((url) => url?.replace(/^(jdbc:)?(postgresql|redshift):/, 'postgres:'))
    .refine(
      (url) => url === undefined || isPostgresUrl(url),
      'must be a URL such as postgres://user:password@host/database, with any punctuation in the password percent-encoded.',
    ),
});

/** What to read, whichever way the system tables are reached. A flag with no default is off in a recipe. */
const readKeys = {
  ...commonKeys,
  ...datahubUnityKeys.shape,
  ...windowKeys.shape,
  catalogs: z.array(text).min(1, 'is empty. Name a catalog, or remove the key.').optional(),
  catalog_pattern: allowDeny,
  schema_pattern: allowDeny,
  view_pattern: allowDeny,
  metric_view_pattern: allowDeny,
  include_tables: flag.default(true),
  include_views: flag.default(true),
  include_metric_views: flag.optional(),
  include_side_tables: flag.default(false),
  include_information_schema: flag.optional(),
  include_ownership: flag.optional(),
  include_table_ownership: flag.optional(),
  include_partition_keys: flag.optional(),
  include_table_constraints: flag.optional(),
  include_tags: flag.default(true),
  include_grants: flag.default(true),
  sees_all_grants: flag.optional(),
  include_table_lineage: flag.default(true),
  include_external_lineage: flag.default(true),
  include_usage_statistics: flag.default(true),
  include_operational_stats: flag.default(true),
  include_queries: flag.default(true),
  include_query_usage_statistics: flag.default(true),
  include_column_usage_stats: flag.default(false),
  include_top_n_queries: flag.default(true),
  top_n_queries: wholeNumberBetween(0, 1000).default(10),
  push_down_database_pattern_access_history: flag.default(false),
  skip_sqlglot_when_system_table_lineage_missing: flag.default(false),
  include_federation_lineage: flag.default(true),
  include_federation_column_backfill: flag.default(true),
  emit_federation_structured_properties: flag.default(true),
  federation_connection_details: z.record(text, connectionDetails).default({}),
  page_size: wholeNumberBetween(1, 100_000).default(1000),
};

/** `scim: true` is short for `scim: { enabled: true }`. */
const scim = z.preprocess(
  (written) => (typeof written === 'string' ? { enabled: written } : written),
  section({
    enabled: flag.default(true),
    token: optionalText,
    client_id: optionalText,
    client_secret: optionalText,
    profile: optionalText,
  }),
);

const profiling = section({
  enabled: flag.default(false),
  method: text.default('sqlalchemy'),
  call_analyze: flag.optional(),
  warehouse_id: optionalText,
  profile_table_level_only: flag.default(false),
  pattern: allowDeny,
}).prefault({});

export const unityCatalogKeys = section({
  workspace_url: optionalText,
  warehouse_id: optionalText,
  token: optionalText,
  client_id: optionalText,
  client_secret: optionalText,
  azure_auth: section({ client_id: text, client_secret: text, tenant_id: text }).optional(),
  profile: optionalText,
  ca_certificate_path: optionalText,
  snapshot_schema: text
    .refine((name) => splitName(name)?.length === 2, 'must have two parts: catalog.schema.')
    .optional(),
  snapshot_stale_after_days: numberBetween(0, 3650).default(8),
  group_membership_only: flag.default(false),
  group_membership_table: text
    .refine((name) => splitName(name)?.length === 3, 'must have three parts: catalog.schema.table.')
    .optional(),
  scim: scim.optional(),
  profiling,
  include_hive_metastore: flag.optional(),
  include_table_properties: flag.optional(),
  use_cloud_fetch: flag.default(true),
  ...restKeys.shape,
  statement_timeout_seconds: wholeNumberBetween(1, 172_800).default(7200),
  warehouse_concurrency: wholeNumberBetween(1, 32).default(4),
  ...readKeys,
});

export const exportKeys = section({
  path: text,
  encoding: encoding.default('utf-8'),
  memory_limit: text
    .regex(/^\d+(\.\d+)? ?[MG]i?B$/i, 'must be a size such as 512MB or 2GB.')
    .default('750MB'),
  ...readKeys,
  ...glueMappingKeys,
});

export const glueKeys = section({ ...commonKeys, ...glueMappingKeys, ...glueServiceKeys });

const source = z.discriminatedUnion(
  'type',
  [
    section({
      name: optionalText,
      type: z.literal('unity-catalog'),
      config: unityCatalogKeys.prefault({}),
    }),
    section({ name: optionalText, type: z.literal('glue'), config: glueKeys.prefault({}) }),
    section({ name: optionalText, type: z.literal('export'), config: exportKeys }),
  ],
  {
    error: (issue) =>
      issue.code === 'invalid_union' ? 'must be one of: unity-catalog, glue, export.' : undefined,
  },
);

const weight = numberBetween(0, 1);

const duplicates = section({
  scorer: z.enum(SCORERS).default('weighted'),
  threshold: numberBetween(LOWEST_THRESHOLD, 1).default(0.5),
  weights: section({
    columns: weight.default(0.4),
    types: weight.default(0.25),
    name: weight.default(0.15),
    lineage: weight.default(0.2),
  })
    .refine(
      ({ columns, types, name }) => columns + types + name > 0,
      'leave nothing to score without lineage. Give columns, types or name a weight above 0.',
    )
    .prefault({}),
  synonyms: z.record(text, z.array(text)).default({}),
}).prefault({});

const app = section({
  stale_after_days: numberBetween(0, 3650).default(7),
  scan_when_stale: flag.default(false),
  sample_rows: flag.default(false),
  read_only: flag.default(false),
  allowed_hosts: z
    .array(text.regex(/^([\w.-]+|\[[\da-f:]+\])$/i, 'must be a host name, with no scheme or port.'))
    .default([]),
  temporal_ui_url: webAddress,
}).prefault({});

export const storeUrl = optionalText.refine(
  (url) => url === undefined || isPostgresUrl(url),
  'must be a URL such as postgres://user:password@host/database, with any punctuation in the password percent-encoded. Remove it to use SQLite.',
);

/** All that a command needs if it only reads the store. */
export const settingsKeys = section({
  name: text
    .regex(/^[\w.-]{1,100}$/, 'may hold only letters, digits, ".", "_" and "-".')
    .optional(),
  store: storeUrl,
  duplicates,
  app,
  keep_runs: wholeNumberBetween(2, 100_000).default(30),
  retries: section({
    attempts: wholeNumberBetween(1, 100).default(6),
    busy_attempts: wholeNumberBetween(1, 100).default(20),
  }).prefault({}),
});

export const harvestKeys = section({
  ...settingsKeys.shape,
  fail_safe_threshold: percentage.default(75),
  webhook_url: webAddress,
  datahub_api: serverKeys.optional(),
  sinks: z.array(sinkKeys, { error: 'must be a list of sinks.' }).max(100).default([]),
  sources: z
    .array(source, { error: 'must be a list of sources. `lakemap init` writes an example.' })
    .min(1, 'is empty. Add a source; `lakemap init` writes an example.'),
});

/** DataHub's form, for one source. */
export const recipeKeys = section({
  ...harvestKeys.omit({ sources: true }).shape,
  pipeline_name: optionalText,
  run_id: optionalText,
  source,
  sink: sinkKeys.optional(),
});

export type AppSettings = z.output<typeof app>;
export type SourceKeys = z.output<typeof source>;
export type UnityCatalogKeys = z.output<typeof unityCatalogKeys>;

export type ExportKeys = z.output<typeof exportKeys>;
export type GlueKeys = z.output<typeof glueKeys>;

export function isPostgresUrl(url: string): boolean {
  return /^postgres(ql)?:\/\//.test(url) && URL.canParse(url);
}
