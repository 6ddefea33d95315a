import { compact } from 'es-toolkit/array';
import { partitionOf } from '../../../model/aws.js';
import type { AccessPolicy } from '../../reader.js';
import { type AwsAccess, accountOfRoles } from '../config/aws-access.js';
import type { GlueSettings } from '../config/reads.js';

const CALLER = '<the ARN of the user or role that lakemap runs as>';

/** The least IAM policy for the features that are on, and the trust policy of each role. */
export function policiesFor(
  settings: GlueSettings,
  access: AwsAccess,
  knownAccount: string | undefined,
): AccessPolicy[] {
  const trust = access.roles.map(
    ({ RoleArn, ExternalId, Tags, SourceIdentity }, hop): AccessPolicy => {
      const previous = access.roles[hop - 1]?.RoleArn;

      const statement = {
        Effect: 'Allow',
        Principal: { AWS: previous ?? CALLER },
        Action: [
          'sts:AssumeRole',
          Tags && 'sts:TagSession',
          SourceIdentity && 'sts:SetSourceIdentity',
        ].filter(Boolean),
        Condition: ExternalId && {
          StringEquals: { 'sts:ExternalId': '<the ExternalId in the config>' },
        },
      };

      return {
        subject: 'trust_policy',
        purpose: `The trust policy for ${RoleArn}. ${previous ?? 'The caller'} also needs sts:AssumeRole on it.`,
        document: documentOf([statement]),
      };
    },
  );

  const holder = access.roles.at(-1)?.RoleArn ?? 'the reader';
  const catalogId = settings.catalogId ?? knownAccount ?? accountOfRoles(access) ?? '<account>';

  // A nested catalog's id is `account:name`, and an ARN takes only the account.
  const account = catalogId.replace(/:.*/, '');

  return [
    {
      subject: 'iam_policy',
      purpose: `The least policy for ${holder}.`,
      document: documentOf(statementsFor(settings, access.region, account)),
    },
    ...trust,
  ];
}

function statementsFor(settings: GlueSettings, region: string, account: string): object[] {
  const { switchedOff, tags, links, includeSharedDatabases } = settings;
  const partition = partitionOf(region);

  const catalog = (where: string): string[] =>
    ['catalog', 'database/*', 'table/*'].map(
      (resource) => `arn:${partition}:glue:${where}:${resource}`,
    );

  const own = catalog(`${region}:${includeSharedDatabases ? '*' : account}`);
  const hasJobs = !switchedOff.includes('jobs');

  const s3 = (resource: string): string => `arn:${partition}:s3:::${resource}`;

  const statements = [
    allow('Tables', ['glue:GetDatabases', 'glue:GetTables'], own),
    links?.wantsBackfill && allow('ColumnsOfResourceLinks', ['glue:GetTable'], catalog('*:*')),
    !switchedOff.includes('profiles') && allow('Profiles', ['glue:GetPartitions'], own),
    hasJobs && allow('Jobs', ['glue:GetJobs', 'glue:GetDataflowGraph', 'glue:GetConnection'], '*'),
    hasJobs && allow('JobScripts', ['s3:GetObject'], s3('<the bucket of the scripts>/*')),
    !switchedOff.includes('table_tags') &&
      allow('LakeFormationTags', ['lakeformation:GetResourceLFTags'], '*'),
    tags.ofBuckets && allow('BucketTags', ['s3:GetBucketTagging'], s3('*')),
    tags.ofObjects && allow('ObjectTags', ['s3:GetObjectTagging'], s3('*/*')),
  ];

  return compact(statements);
}

function allow(Sid: string, Action: string[], Resource: string | string[]): object {
  return { Sid, Effect: 'Allow', Action, Resource };
}

function documentOf(Statement: object[]): object {
  return { Version: '2012-10-17', Statement };
}
