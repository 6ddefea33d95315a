import { z } from 'zod';
import { LOWEST_THRESHOLD, SCORERS } from '../model/duplicates.js';
import { splitName } from '../model/names.js';
import {
  allowDeny,
  flag,
  numberBetween,
  optionalText,
  section,
  text,
  wholeNumberBetween,
} from './fields.js';

const percentage = numberBetween(0, 100);

/** What to read, whichever way the system tables are reached. */
const readKeys = {
  platform_instance: optionalText,
  catalogs: z.array(text).min(1, 'is empty. Name a catalog, or remove the key.').optional(),
  catalog_pattern: allowDeny,
  schema_pattern: allowDeny,
  table_pattern: allowDeny,
  view_pattern: allowDeny,
  metric_view_pattern: allowDeny,
  include_tables: flag.default(true),
  include_views: flag.default(true),
  include_side_tables: flag.default(false),
  include_ownership: flag.default(true),
  include_partition_keys: flag.default(true),
  include_tags: flag.default(true),
  include_grants: flag.default(true),
  include_table_constraints: flag.default(true),
  include_table_lineage: flag.default(true),
  include_column_lineage: flag.default(true),
  include_external_lineage: flag.default(true),
  store_sql: flag.default(true),
  lineage_lookback_days: wholeNumberBetween(1, 3650).default(90),
  page_size: wholeNumberBetween(1, 100_000).default(1000),
  fail_safe_threshold: percentage.optional(),
  stateful_ingestion: section({ fail_safe_threshold: percentage.optional() }).optional(),
};

export const unityCatalogKeys = section({
  workspace_url: optionalText,
  warehouse_id: optionalText,
  token: optionalText,
  client_id: optionalText,
  client_secret: optionalText,
  profile: optionalText,
  ca_certificate_path: optionalText,
  snapshot_schema: text
    .refine((name) => splitName(name)?.length === 2, 'must have two parts: catalog.schema.')
    .optional(),
  use_cloud_fetch: flag.default(true),
  ...readKeys,
});

export const exportKeys = section({
  path: text,
  memory_limit: text
    .regex(/^\d+(\.\d+)? ?[MG]i?B$/i, 'must be a size such as 512MB or 2GB.')
    .default('1GB'),
  ...readKeys,
});

const source = z.discriminatedUnion(
  'type',
  [
    section({
      name: optionalText,
      type: z.literal('unity-catalog'),
      config: unityCatalogKeys.prefault({}),
    }),
    section({ name: optionalText, type: z.literal('export'), config: exportKeys }),
  ],
  {
    error: (issue) =>
      issue.code === 'invalid_union' ? 'must be one of: unity-catalog, export.' : undefined,
  },
);

const weight = numberBetween(0, 1);

const duplicates = section({
  scorer: z.enum(SCORERS).default('classic'),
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

export const storeUrl = optionalText.refine(
  (url) => url === undefined || (/^postgres(ql)?:\/\//.test(url) && URL.canParse(url)),
  'must be a URL such as postgres://user:password@host/database, with any punctuation in the password percent-encoded. Remove it to use SQLite.',
);

/** All that a command needs if it only reads the store. */
export const settingsKeys = section({
  name: text
    .regex(/^[\w.-]{1,100}$/, 'may hold only letters, digits, ".", "_" and "-".')
    .optional(),
  store: storeUrl,
  duplicates,
  keep_runs: wholeNumberBetween(2, 100_000).default(30),
  retries: section({
    attempts: wholeNumberBetween(1, 100).default(6),
    busy_attempts: wholeNumberBetween(1, 100).default(20),
  }).prefault({}),
});

export const harvestKeys = section({
  ...settingsKeys.shape,
  fail_safe_threshold: percentage.default(75),
  webhook_url: optionalText.refine(
    (url) => url === undefined || (/^https?:\/\//.test(url) && URL.canParse(url)),
    'must be an http:// or https:// address.',
  ),
  sources: z
    .array(source, { error: 'must be a list of sources. `lakemap init` writes an example.' })
    .min(1, 'is empty. Add a source; `lakemap init` writes an example.'),
});

export type SourceKeys = z.output<typeof source>;
export type UnityCatalogKeys = z.output<typeof unityCatalogKeys>;
