import { z } from 'zod';
import {
  allowDeny,
  flag,
  optionalText,
  section,
  text,
  wholeNumberBetween,
} from '../config/fields.js';
import type { Stamp } from '../model/inventory.js';
import type { AllowDeny } from '../model/patterns.js';

/** How a source's part of the map is shown in DataHub. None of it changes what is read. */
export interface DataHubSettings {
  instance: string | undefined;
  /** In upper case. */
  env: string;
  /** In the order written. */
  domains: { domain: string; pattern: AllowDeny }[];
  /** The aspects that even a file gets as patches. */
  incremental: { lineage: boolean; properties: boolean; ownership: boolean };
  publishesDuplicates: boolean;

  gluePlatform: 'glue' | 'athena';

  lowerCasesUrns: boolean;
  includeMetastore: boolean;
  workspaceName: string | undefined;
  /** Whether Unity Catalog's datasets get `dataPlatformInstance`. */
  namesInstance: boolean;
  /** Those of the `delta-lake` datasets. Undefined where there are to be none. */
  siblings: Stamp | undefined;
  federationNamespace: string;
  /** Whose reads are counted. */
  users: AllowDeny;
  /** Shared among a day's top queries. */
  queryCharacters: number;
  /** Whether a table gets a row of zeros for a day on which nobody read it. */
  marksIdleDays: boolean;
}

const ENVS = 'DEV TEST QA UAT EI PRE STG NON_PROD PROD CORP RVW PRD TST SIT SBX SANDBOX CERT'.split(
  ' ',
);

const DEFAULT_ENV = 'PROD';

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

type Keys = { platform_instance?: string | undefined } & z.output<typeof datahubKeys> &
  Partial<z.output<typeof datahubGlueKeys> & z.output<typeof datahubUnityKeys>>;

export function toDataHubSettings(written: Keys, isRecipe: boolean): DataHubSettings {
  const keys = { ...datahubGlueKeys.parse({}), ...datahubUnityKeys.parse({}), ...written };
  const delta = keys.delta_lake_options;

  return {
    instance: keys.platform_instance,
    env: keys.env ?? DEFAULT_ENV,
    domains: Object.entries(keys.domain).map(([domain, pattern]) => ({ domain, pattern })),
    incremental: {
      lineage: keys.incremental_lineage,
      properties: keys.incremental_properties,
      ownership: keys.incremental_ownership,
    },
    publishesDuplicates: keys.publish_duplicates,

    gluePlatform: keys.platform,

    lowerCasesUrns: keys.convert_urns_to_lowercase,
    includeMetastore: keys.include_metastore,
    workspaceName: keys.workspace_name,
    namesInstance: keys.ingest_data_platform_instance_aspect,
    siblings: keys.emit_siblings
      ? { instance: delta.platform_instance_name, env: delta.env ?? DEFAULT_ENV }
      : undefined,
    federationNamespace: keys.federation_structured_property_namespace,
    users: keys.user_email_pattern,
    queryCharacters: keys.queries_character_limit,
    marksIdleDays: isRecipe,
  };
}
