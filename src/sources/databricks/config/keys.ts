import { z } from 'zod';
import {
  allowDeny,
  flag,
  numberBetween,
  optionalText,
  section,
  text,
  wholeNumberBetween,
} from '../../../config/fields.js';
import { isPostgresUrl } from '../../../config/urls.js';
import { splitName } from '../../../model/names.js';
import { commonKeys } from '../../common-keys.js';
import { datahubUnityKeys } from '../../datahub-settings.js';
import { awsAccount, awsRegion, stampKeys } from '../../glue/config/keys.js';
import { restKeys } from './rest.js';
import { windowKeys } from './windows.js';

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

/** The keys that a workspace and an export share. A flag with no default is off in a recipe. */
export const readKeys = section({
  ...commonKeys.shape,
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
  include_audit_log: flag.optional(),
  include_consumer_names: flag.optional(),
  include_table_metrics: flag.optional(),
  include_shares: flag.optional(),
  include_masks_and_filters: flag.optional(),
  include_job_triggers: flag.optional(),
  include_job_costs: flag.optional(),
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
});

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
  describe_detail_limit: wholeNumberBetween(0, 100_000).optional(),
  use_cloud_fetch: flag.default(true),
  ...restKeys.shape,
  statement_timeout_seconds: wholeNumberBetween(1, 172_800).default(7200),
  warehouse_concurrency: wholeNumberBetween(1, 32).default(4),
  ...readKeys.shape,
});

export type ReadKeys = z.output<typeof readKeys>;
export type UnityCatalogKeys = z.output<typeof unityCatalogKeys>;
