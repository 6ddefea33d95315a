import { z } from 'zod';
import { serverKeys } from '../publish/datahub/config/server.js';
import { transformerKeys } from '../publish/datahub/transformers/config.js';
import { sinkKeys } from '../publish/registry.js';
import { SOURCE_DEFINITIONS } from '../sources/registry.js';
import { alertKeys } from './alerts.js';
import {
  entryOf,
  flag,
  numberBetween,
  optionalText,
  percentage,
  section,
  text,
  webAddress,
  wholeNumberBetween,
} from './fields.js';
import { reportKeys } from './report-settings.js';
import { isPostgresUrl } from './urls.js';

const source = entryOf(
  SOURCE_DEFINITIONS,
  () => `must be one of: ${SOURCE_DEFINITIONS.map(({ type }) => type).join(', ')}.`,
);

export const USUAL_APP_PORT = 8420;

const app = section({
  url: webAddress,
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

/** The keys that a command needs if it only reads the store. */
export const settingsKeys = section({
  name: text
    .regex(/^[\w.-]{1,100}$/, 'may hold only letters, digits, ".", "_" and "-".')
    .optional(),
  store: storeUrl,
  ...reportKeys.shape,
  app,
  keep_runs: wholeNumberBetween(2, 100_000).default(30),
  tables_per_shard: wholeNumberBetween(1, 100_000_000).default(75_000),
  retries: section({
    attempts: wholeNumberBetween(1, 100).default(6),
    busy_attempts: wholeNumberBetween(1, 100).default(20),
  }).prefault({}),
});

export const harvestKeys = section({
  ...settingsKeys.shape,
  fail_safe_threshold: percentage.default(75),
  webhook_url: webAddress,
  alerts: alertKeys,
  transformers: transformerKeys,
  datahub_api: serverKeys.optional(),
  sinks: z.array(sinkKeys, { error: 'must be a list of sinks.' }).max(100).default([]),
  sources: z
    .array(source, { error: 'must be a list of sources. `lakemap init` writes an example.' })
    .min(1, 'is empty. Add a source; `lakemap init` writes an example.'),
});

/** A DataHub recipe, which has one source. */
export const recipeKeys = section({
  ...harvestKeys.omit({ sources: true }).shape,
  pipeline_name: optionalText,
  run_id: optionalText,
  source,
  sink: sinkKeys.optional(),
});

export type AppSettings = z.output<typeof app>;
export type SourceEntry = z.output<typeof source>;
