import { z } from 'zod';
import {
  allowDeny,
  flag,
  optionalText,
  section,
  text,
  webAddress,
  wholeNumberBetween,
} from '../../../config/fields.js';
import { COLUMN_COUNTS, COLUMN_VALUES } from '../../../model/profiles.js';
import { parseProxyAddress } from '../../../network/settings.js';
import { commonKeys } from '../../common-keys.js';
import { datahubGlueKeys, envKey } from '../../datahub-settings.js';

export const awsRegion = optionalText.refine(
  (region) => region === undefined || /^[a-z]{2,4}(-[a-z]+)+-\d+$/.test(region),
  'must be a region such as eu-west-1.',
);

export const awsAccount = optionalText.refine(
  (id) => id === undefined || /^\d{12}(:[^.`]+)?$/.test(id),
  "must be an account's 12 digits, with any leading zeros.",
);

const role = section({
  RoleArn: text.regex(
    /^arn:[\w-]+:iam::\d{12}:role\/.+$/,
    'must be an ARN such as arn:aws:iam::111122223333:role/Name.',
  ),
  ExternalId: optionalText,
  RoleSessionName: text
    .regex(/^[\w+=,.@-]{2,64}$/, 'must be 2 to 64 letters, digits or any of _+=,.@-.')
    .default('lakemap'),
  DurationSeconds: wholeNumberBetween(900, 43_200).optional(),
  Policy: optionalText,
  PolicyArns: z.array(section({ arn: text })).optional(),
  Tags: z.array(section({ Key: text, Value: z.string() })).optional(),
  TransitiveTagKeys: z.array(text).optional(),
  SourceIdentity: optionalText,
});

/** An ARN, a role with its options, or a chain of either. */
const roles = z.preprocess(
  (written) =>
    [written]
      .flat()
      .filter((hop) => hop !== '')
      .map((hop) => (typeof hop === 'string' ? { RoleArn: hop } : hop)),
  z.array(role),
);

const proxyAddress = optionalText.refine(
  (address) => address === undefined || parseProxyAddress(address) !== undefined,
  'must be an address such as http://proxy:3128, with any password percent-encoded.',
);

/** One proxy for each scheme, or one for both. */
const proxies = z.preprocess(
  (written) => (typeof written === 'string' ? { http: written, https: written } : written),
  section({ http: proxyAddress, https: proxyAddress }),
);

/** These can stand in the source's config, or under `aws_config`. */
const awsKeys = section({
  aws_region: awsRegion,
  aws_access_key_id: optionalText,
  aws_secret_access_key: optionalText,
  aws_session_token: optionalText,
  aws_profile: optionalText,
  aws_role: roles.optional(),
  aws_endpoint_url: webAddress,
  aws_proxy: proxies.optional(),
  aws_retry_num: wholeNumberBetween(0, 100).optional(),
  aws_retry_mode: z.enum(['standard', 'adaptive', 'legacy']).optional(),
  read_timeout: wholeNumberBetween(1, 3600).optional(),
});

export const stampKeys = { platform_instance: optionalText, env: envKey };

const CATALOG_ARN = /^arn:[\w-]+:glue:[a-z0-9-]+:\d{12}$/;

const direction = z.enum(['upstream', 'downstream']).optional();

/** How Glue's replies are read, whether they come from AWS or from files. */
export const glueMappingKeys = {
  ...datahubGlueKeys.shape,
  catalog_id: awsAccount,
  catalog_to_platform_instance: z
    .record(text.regex(CATALOG_ARN), section(stampKeys), {
      error: (issue) =>
        issue.code === 'invalid_key'
          ? 'must be a key such as arn:aws:glue:eu-west-1:111122223333.'
          : undefined,
    })
    .default({}),
  target_platform_configs: z.record(text, section(stampKeys)).default({}),
  database_pattern: allowDeny,
  extract_owners: flag.default(true),
  extract_transforms: flag.default(true),
  extract_delta_schema_from_parameters: flag.optional(),
  extract_column_parameters: flag.default(false),
  ignore_resource_links: flag.default(false),
  resolve_resource_link_schema: flag.default(true),
  emit_storage_lineage: flag.optional(),
  glue_storage_lineage_direction: direction,
  emit_s3_lineage: flag.optional(),
  glue_s3_lineage_direction: direction,
  profiling: section({
    enabled: flag.default(false),
    profile_table_level_only: flag.default(false),
    partition_patterns: allowDeny,
    row_count: optionalText,
    column_count: optionalText,
    ...keysFor([...COLUMN_COUNTS, ...COLUMN_VALUES]),
  }).prefault({}),
};

/** What only AWS itself can be asked for. */
const glueServiceKeys = {
  ...awsKeys.shape,
  aws_config: awsKeys.optional(),
  store_job_scripts: flag.optional(),
  include_shared_databases: flag.default(false),
  extract_lakeformation_tags: flag.default(false),
  extract_lakeformation_column_tags: flag.default(true),
  propagate_lakeformation_tags: flag.default(false),
  use_s3_bucket_tags: flag.default(false),
  use_s3_object_tags: flag.default(false),
};

/** The keys that an export shares with a live source. */
const glueReadKeys = section({ ...commonKeys.shape, ...glueMappingKeys });

export const glueKeys = section({ ...glueReadKeys.shape, ...glueServiceKeys });

export type GlueReadKeys = z.output<typeof glueReadKeys>;
export type GlueKeys = z.output<typeof glueKeys>;
export type AwsKeys = z.output<typeof awsKeys>;
export type AwsRole = z.output<typeof role>;

function keysFor<Key extends string>(keys: Key[]): Record<Key, typeof optionalText> {
  return Object.fromEntries(keys.map((key) => [key, optionalText])) as Record<
    Key,
    typeof optionalText
  >;
}
