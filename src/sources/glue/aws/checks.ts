import { noop } from 'es-toolkit/function';
import pMap from 'p-map';
import { isKind, LakemapError, recover } from '../../../model/errors.js';
import { featureLabel } from '../../../model/features.js';
import { createFilter } from '../../../model/filters.js';
import type { TableName } from '../../../model/names.js';
import type { Probe } from '../../../model/probe.js';
import { counted, formatCount } from '../../../text/phrases.js';
import type { Finding } from '../../reader.js';
import { catalogNamedBy } from '../catalog-names.js';
import type { GlueSettings } from '../config/reads.js';
import { followPages } from '../listings.js';
import { type DatabasePlace, locationOf, tableName } from '../records.js';
import { databaseReply, jobReply, type TableReply, tableReply } from '../replies.js';
import { type AwsDetails, parseS3 } from './aws-details.js';
import type { AwsListings } from './aws-listings.js';

interface CheckContext {
  probe: Probe;
  settings: GlueSettings;
  listings: AwsListings;
  details: AwsDetails;
}

/** A call that needs the action. Undefined when the account has nothing to try it on. */
type Trial = (() => Promise<unknown>) | undefined;

const MOST_DATABASES_SAMPLED = 10;
const CALLS_AT_ONCE = 4;

const NO_DATABASES: Finding = {
  subject: 'visible_databases',
  status: 'warning',
  loses: featureLabel('tables'),
  problem: 'There are none.',
  cure: 'Check the region, catalog_id and database_pattern, and the grants in Lake Formation.',
};

/** For `doctor`: tries each IAM action that the config needs, on a sample from the account. */
export async function checkActions(context: CheckContext): Promise<Finding[]> {
  const { probe, settings, listings, details } = context;
  const { switchedOff, tags, links } = settings;

  const places = await wantedDatabases(context);
  const [place] = places;
  const { name, table } = (await sampleTable(context, places)) ?? {};
  const object = table && parseS3(locationOf(table));

  const findings: Finding[] = [];

  const checker =
    (ifDenied: Finding['status']) => async (subject: string, loses: string, trial: Trial) => {
      findings.push({ subject, loses, cure: null, ...(await attempt(trial, ifDenied)) });
    };
  const needed = checker('partial');
  const optional = checker('warning');

  const tables = featureLabel('tables');
  await needed('glue:GetDatabases', tables, () => listings.databases(probe, undefined));
  await needed('glue:GetTables', tables, place && (() => tryEveryDatabase(context, places)));

  if (links?.wantsBackfill) {
    const trial = name && (() => details.table(name));
    await optional('glue:GetTable', 'the columns of resource links', trial);
  }

  if (!switchedOff.includes('profiles')) {
    const trial = name && (() => details.partitions(name, undefined));
    await needed('glue:GetPartitions', featureLabel('profiles'), trial);
  }

  if (!switchedOff.includes('jobs')) {
    const script = await sampleScript(context);
    const lineage = 'the lineage of script jobs';

    await needed('glue:GetJobs', featureLabel('jobs'), () => listings.jobs(probe, '', undefined));
    await optional('s3:GetObject', lineage, script ? () => details.script(script) : undefined);
    await optional('glue:GetDataflowGraph', lineage, () => details.dataflow('pass\n'));
    await optional('glue:GetConnection', "jobs' named connections", () =>
      details.connectionUrl('lakemap-doctor'),
    );
  }

  if (!switchedOff.includes('table_tags')) {
    const database = place && { catalog: place.catalog, schema: place.database.name };
    const trial = database && (() => details.lakeFormationTags(database));
    await needed('lakeformation:GetResourceLFTags', 'Lake Formation tags', trial);
  }

  const s3Tags = featureLabel('storage_tags');
  const bucketTrial = object && (() => details.bucketTags(object.Bucket));
  const objectTrial = object && (() => details.objectTags(object));

  if (tags.ofBuckets) await optional('s3:GetBucketTagging', s3Tags, bucketTrial);
  if (tags.ofObjects) await optional('s3:GetObjectTagging', s3Tags, objectTrial);

  return places.length > 0 ? findings : [...findings, NO_DATABASES];
}

async function attempt(
  trial: Trial,
  ifDenied: Finding['status'],
): Promise<Pick<Finding, 'status' | 'problem'>> {
  if (trial === undefined) return { status: 'untested', problem: 'There is nothing to try it on.' };

  try {
    await trial();

    return { status: 'ok', problem: null };
  } catch (error) {
    if (!isKind(error, 'denied', 'missing')) throw error;

    return { status: error.kind === 'denied' ? ifDenied : 'untested', problem: error.message };
  }
}

/** The databases that a harvest would read. */
async function wantedDatabases(context: CheckContext): Promise<DatabasePlace[]> {
  const { probe, settings, listings } = context;
  const filter = createFilter(settings.filters);
  const places: DatabasePlace[] = [];

  for await (const page of followPages((token) => listings.databases(probe, token), undefined)) {
    for (const entry of page.replies) {
      const reply = databaseReply.safeParse(entry).data;
      if (reply === undefined || (reply.TargetDatabase && !settings.links)) continue;

      const catalog = catalogNamedBy(page.catalog, reply);

      if (!filter({ catalog, schema: reply.Name }))
        places.push({ source: '', catalog, database: { name: reply.Name } });
    }
  }

  return places;
}

/** Grants differ from one database to the next, and any one that is refused makes a run partial. */
async function tryEveryDatabase(
  { probe, listings }: CheckContext,
  places: DatabasePlace[],
): Promise<void> {
  const refusals: string[] = [];
  const noteRefusal = recover(['denied', 'missing'], ({ message }) => refusals.push(message));

  await pMap(places, (place) => listings.tables(probe, place, undefined).then(noop, noteRefusal), {
    concurrency: CALLS_AT_ONCE,
  });

  if (refusals.length === 0) return;

  const share = `${formatCount(refusals.length)} of ${counted(places.length, 'database')}`;

  throw new LakemapError('denied', `${share} cannot be read. ${refusals.sort()[0]}`);
}

/** Prefers a table on S3, so that the S3 actions can be tried too. */
async function sampleTable(
  { probe, listings }: CheckContext,
  places: DatabasePlace[],
): Promise<{ name: TableName; table: TableReply } | undefined> {
  for (const place of places.slice(0, MOST_DATABASES_SAMPLED)) {
    const page = await listings.tables(probe, place, undefined).catch(() => undefined);
    const tables = page?.replies.flatMap((reply) => tableReply.safeParse(reply).data ?? []) ?? [];

    const table = tables.find((each) => parseS3(locationOf(each))) ?? tables[0];
    if (table) return { name: tableName(table, place), table };
  }

  return undefined;
}

async function sampleScript({ probe, listings }: CheckContext): Promise<string | undefined> {
  if (probe.access.jobs?.state !== 'readable') return undefined;

  const { replies } = await listings.jobs(probe, '', undefined);

  return replies
    .map((reply) => jobReply.safeParse(reply).data?.Command?.ScriptLocation)
    .find(Boolean);
}
