import { isKind } from '../../../model/errors.js';
import { featureLabel } from '../../../model/features.js';
import type { TableName } from '../../../model/names.js';
import type { Probe } from '../../../model/probe.js';
import type { Finding } from '../../../model/source.js';
import type { GlueSettings } from '../config/reads.js';
import { type DatabasePlace, locationOf, tableName } from '../records.js';
import { jobReply, type TableReply, tableReply } from '../replies.js';
import { type AwsDetails, parseS3 } from './aws-details.js';
import type { AwsListings } from './aws-listings.js';
import { tryEveryDatabase, wantedDatabases } from './database-checks.js';

export interface Examination {
  probe: Probe;
  settings: GlueSettings;
  listings: AwsListings;
  details: AwsDetails;
}

/** Undefined when there is nothing to try the action on. */
type Trial = (() => Promise<unknown>) | undefined;

const MOST_DATABASES_TRIED = 10;

/** Tries each IAM action that the config needs on whatever the account has to offer. */
export async function checkActions(examination: Examination): Promise<Finding[]> {
  const { probe, settings, listings, details } = examination;
  const { switchedOff, tags, links } = settings;

  const places = await wantedDatabases(examination);
  const [place] = places;
  const { name, table } = (await sampleTable(examination, places)) ?? {};
  const object = table && parseS3(locationOf(table));

  const hasJobs = !switchedOff.includes('jobs');
  const script = hasJobs ? await sampleScript(examination) : undefined;
  const [tables, jobs] = [featureLabel('tables'), featureLabel('jobs')];

  const trials: [boolean, string, string, 'warning' | 'partial', Trial][] = [
    [true, 'glue:GetDatabases', tables, 'partial', () => listings.databases(probe, undefined)],
    [
      true,
      'glue:GetTables',
      tables,
      'partial',
      place && (() => tryEveryDatabase(examination, places)),
    ],
    [
      links?.wantsBackfill ?? false,
      'glue:GetTable',
      'the columns of resource links',
      'warning',
      name && (() => details.table(name)),
    ],
    [
      !switchedOff.includes('profiles'),
      'glue:GetPartitions',
      featureLabel('profiles'),
      'partial',
      name && (() => details.partitions(name, undefined)),
    ],
    [hasJobs, 'glue:GetJobs', jobs, 'partial', () => listings.jobs(probe, '', undefined)],
    [
      hasJobs,
      's3:GetObject',
      'the lineage of script jobs',
      'warning',
      script === undefined ? undefined : () => details.script(script),
    ],
    [
      hasJobs,
      'glue:GetDataflowGraph',
      'the lineage of script jobs',
      'warning',
      () => details.dataflow('pass\n'),
    ],
    [
      hasJobs,
      'glue:GetConnection',
      "jobs' named connections",
      'warning',
      () => details.connectionUrl('lakemap-doctor'),
    ],
    [
      !switchedOff.includes('table_tags'),
      'lakeformation:GetResourceLFTags',
      'Lake Formation tags',
      'partial',
      place && (() => details.lakeFormationTags(place.catalog, place.database.name)),
    ],
    [
      tags.ofBuckets,
      's3:GetBucketTagging',
      featureLabel('storage_tags'),
      'warning',
      object && (() => details.bucketTags(object.Bucket)),
    ],
    [
      tags.ofObjects,
      's3:GetObjectTagging',
      featureLabel('storage_tags'),
      'warning',
      object && (() => details.objectTags(object)),
    ],
  ];

  const findings: Finding[] = [];

  for (const [isNeeded, subject, loses, cost, trial] of trials) {
    if (isNeeded) findings.push({ subject, loses, cure: null, ...(await attempt(trial, cost)) });
  }

  if (places.length > 0) return findings;

  const cure =
    'Check the region, catalog_id and database_pattern, and the grants in Lake Formation.';

  return [
    ...findings,
    {
      subject: 'visible_databases',
      status: 'warning',
      loses: tables,
      problem: 'There are none.',
      cure,
    },
  ];
}

async function attempt(
  trial: Trial,
  cost: Finding['status'],
): Promise<Pick<Finding, 'status' | 'problem'>> {
  if (trial === undefined) return { status: 'untested', problem: 'There is nothing to try it on.' };

  try {
    await trial();

    return { status: 'ok', problem: null };
  } catch (error) {
    if (!isKind(error, 'denied', 'missing')) throw error;

    return { status: error.kind === 'denied' ? cost : 'untested', problem: error.message };
  }
}

async function sampleTable(
  { probe, listings }: Examination,
  places: DatabasePlace[],
): Promise<{ name: TableName; table: TableReply } | undefined> {
  for (const place of places.slice(0, MOST_DATABASES_TRIED)) {
    const { replies = [] } =
      (await listings.tables(probe, place, undefined).catch(() => undefined)) ?? {};
    const tables = replies.flatMap((reply) => tableReply.safeParse(reply).data ?? []);

    const table = tables.find((each) => parseS3(locationOf(each))) ?? tables[0];
    if (table) return { name: tableName(table, place), table };
  }

  return undefined;
}

async function sampleScript({ probe, listings }: Examination): Promise<string | undefined> {
  if (probe.access.jobs?.state !== 'readable') return undefined;

  const { replies } = await listings.jobs(probe, '', undefined);

  return replies
    .map((reply) => jobReply.safeParse(reply).data?.Command?.ScriptLocation)
    .find(Boolean);
}
