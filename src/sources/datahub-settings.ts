import { pick } from 'es-toolkit/object';
import { z } from 'zod';
import {
  allowDeny,
  flag,
  optionalText,
  section,
  text,
  wholeNumberBetween,
} from '../config/fields.js';

// The keys that say how a source is shown in DataHub. Only `include_metastore`, and `env` for
// Glue, also change what is read.

const ENVS = 'DEV TEST QA UAT EI PRE STG NON_PROD PROD CORP RVW PRD TST SIT SBX SANDBOX CERT'.split(
  ' ',
);

export const DEFAULT_ENV = 'PROD';

export const envKey = optionalText
  .transform((env) => env?.toUpperCase())
  .refine((env) => env === undefined || ENVS.includes(env), `must be one of: ${ENVS.join(', ')}.`)
  .optional();

export const datahubKeys = section({
  env: envKey,
  domain: z.record(text, allowDeny).default({}),
  incremental_properties: flag.default(false),
  publish_duplicates: flag.default(false),
});

export const datahubGlueKeys = section({ platform: z.enum(['glue', 'athena']).default('glue') });

export const datahubUnityKeys = section({
  convert_urns_to_lowercase: flag.default(false),
  include_metastore: flag.default(false),
  workspace_name: optionalText,
  ingest_data_platform_instance_aspect: flag.default(false),
  incremental_lineage: flag.default(false),
  incremental_ownership: flag.default(false),
  emit_siblings: flag.default(true),
  delta_lake_options: section({ platform_instance_name: optionalText, env: envKey }).prefault({}),
  federation_structured_property_namespace: text
    .regex(/^\S+$/, 'may hold no spaces.')
    .default('databricks.federation'),
  user_email_pattern: allowDeny,
  queries_character_limit: wholeNumberBetween(20, 10_000_000).default(24_000),
});

const platformKeys = section({ ...datahubGlueKeys.shape, ...datahubUnityKeys.shape });

type WrittenKeys = z.output<typeof datahubKeys> & Partial<z.output<typeof platformKeys>>;

export type DataHubSettings = z.output<typeof datahubKeys> &
  z.output<typeof platformKeys> & {
    env: string;
    /** Whether a table gets a row of zeros for a day on which nobody read it, as in DataHub. */
    marksIdleDays: boolean;
  };

/** The keys of the other platform get their defaults. Keys that are not DataHub's are left out. */
export function toDataHubSettings(written: WrittenKeys, isRecipe: boolean): DataHubSettings {
  const keys = { ...platformKeys.parse({}), ...written };
  const names = [...datahubKeys.keyof().options, ...platformKeys.keyof().options];

  return { ...pick(keys, names), env: keys.env ?? DEFAULT_ENV, marksIdleDays: isRecipe };
}
