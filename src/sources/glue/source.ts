import { proxySecrets } from '../../network/settings.js';
import { defaultId, toCommonSettings } from '../common-keys.js';
import type {
  CommonSettings,
  ConfigureContext,
  Source,
  SourceAbilities,
  SourceDefinition,
} from '../source.js';
import { accountOfRoles, resolveAwsAccess } from './config/aws-access.js';
import { type GlueKeys, type GlueReadKeys, glueKeys } from './config/keys.js';
import { type GlueSettings, toGlueSettings } from './config/reads.js';

const keys = glueKeys.prefault({});

/** The AWS Glue Data Catalog of one account and region. */
export const glue: SourceDefinition<'glue', typeof keys> = {
  type: 'glue',
  platform: 'glue',
  neverHas: {
    grants: 'Grants on Glue tables are not read. Look them up in IAM and Lake Formation.',
    usage: 'Glue does not record who reads a table.',
  },
  keys,
  configure,
};

export const ON_NO_DATABASES =
  'Check the region, catalog_id and database_pattern, and that Lake Formation lets the reader describe a database.';

/** What a live catalog and an export of one both declare. */
export function glueDeclarations(
  keys: GlueReadKeys,
  context: ConfigureContext,
  reads: GlueSettings,
): CommonSettings & SourceAbilities & Pick<Source, 'type' | 'reads' | 'concurrency' | 'urns'> {
  const common = toCommonSettings(keys, context);
  const { platform, env } = common.datahub;
  const instance = keys.platform_instance;

  return {
    ...common,
    type: glue.type,
    reads,
    concurrency: 4,
    urns: { platform, instance, env, lowerCase: false, catalogStamps: reads.catalogStamps },
    readsByDatabase: true,
    ignoresLinks: reads.links === undefined,
    facts: () => ({ includeLocations: true, storageLineage: reads.storageLineage }),
  };
}

function configure(keys: GlueKeys, context: ConfigureContext): Source {
  const { name, file, at, isRecipe } = context;

  const nested = Object.entries(keys.aws_config ?? {}).filter(([, value]) => value !== undefined);
  const aws = resolveAwsAccess({ ...keys, ...Object.fromEntries(nested) }, file, at);
  const account = keys.catalog_id ?? accountOfRoles(aws);

  const id = name ?? defaultId('glue', aws.region, account ?? aws.profile, keys.platform_instance);
  const reads = toGlueSettings(keys, isRecipe, keys);
  const declared = glueDeclarations(keys, context, reads);

  return {
    ...declared,
    id,
    place: [aws.region, aws.endpoint, accountOfRoles(aws)],
    secrets: [
      aws.keys?.secretAccessKey,
      aws.keys?.sessionToken,
      ...aws.roles.map((role) => role.ExternalId),
      ...proxySecrets(aws.network),
    ],
    urns: { ...declared.urns, region: aws.region },
    advice: {
      onHiddenCatalog: () => 'ask for glue:GetTables in IAM and DESCRIBE in Lake Formation',
      onEmpty: ON_NO_DATABASES,
    },
    sharesId: name === undefined && account === undefined,

    async open(context) {
      const { openAws } = await import('./aws/aws-reader.js');

      return openAws({ id, reads }, aws, context);
    },
  };
}
