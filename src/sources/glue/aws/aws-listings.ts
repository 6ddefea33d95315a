import type { GetDatabasesRequest, GetDatabasesResponse } from '@aws-sdk/client-glue';
import { recover } from '../../../model/errors.js';
import { DATABASE_FEATURES } from '../../../model/features.js';
import { glueCatalogName } from '../../../model/names.js';
import { type Access, inventoryProbe, type Probe } from '../../../model/probe.js';
import { accountOf } from '../catalog-names.js';
import { accountOfRoles } from '../config/aws-access.js';
import type { GlueSettings } from '../config/reads.js';
import type { GlueListings, ReplyPage } from '../listings.js';
import type { DatabasePlace } from '../records.js';
import type { AwsClients } from './clients.js';
import { isolatingObjectFaults, required } from './faults.js';

const MOST_PER_PAGE = 100;

/** Each job can cost three more calls, so a page of them is kept small. */
const JOBS_PER_PAGE = 25;

export class AwsListings implements GlueListings {
  readonly #aws: AwsClients;
  readonly #settings: GlueSettings;

  constructor(aws: AwsClients, settings: GlueSettings) {
    this.#aws = aws;
    this.#settings = settings;
  }

  /** Grants on tables, partitions and tags differ by database, so only jobs can be tested here. */
  async probe(): Promise<Probe> {
    const { catalogId, switchedOff } = this.#settings;

    const [first] = (await this.#databases('the catalog', { MaxResults: 1 })).DatabaseList ?? [];
    const account = catalogId ?? first?.CatalogId ?? (await callerAccount(this.#aws));
    const home = glueCatalogName({ region: this.#aws.session.access.region, account });

    const access: Probe['access'] = { catalogs: { state: 'readable' } };

    for (const feature of DATABASE_FEATURES) {
      access[feature] = { state: switchedOff.includes(feature) ? 'off' : 'readable' };
    }
    if (!switchedOff.includes('jobs')) access.jobs = await this.#accessToJobs();

    return inventoryProbe({ access, home });
  }

  async databases(
    { home = '' }: Probe,
    NextToken: string | undefined,
  ): Promise<ReplyPage & { catalog: string }> {
    const ResourceShareType = this.#settings.includeSharedDatabases ? 'ALL' : undefined;
    const input = { ResourceShareType, MaxResults: MOST_PER_PAGE, NextToken } as const;

    const reply = await this.#databases(home, input);
    const replies = required(reply.DatabaseList, 'glue:GetDatabases');

    return { replies, next: reply.NextToken, catalog: home };
  }

  async tables(
    _: Probe,
    { catalog, database }: DatabasePlace,
    NextToken: string | undefined,
  ): Promise<ReplyPage> {
    const input = {
      CatalogId: accountOf(catalog),
      DatabaseName: database.name,
      MaxResults: MOST_PER_PAGE,
      NextToken,
    };

    const call = { action: 'glue:GetTables', subject: database.name };
    const reply = await isolatingObjectFaults(this.#aws, this.#settings.catalogId, () =>
      this.#aws.call('glue', call, (glue, options) => glue.getTables(input, options)),
    );

    const replies = required(reply.TableList, `glue:GetTables on ${database.name}`);

    return { replies, next: reply.NextToken };
  }

  jobs(_probe: Probe, _catalog: string, token: string | undefined): Promise<ReplyPage> {
    return this.#jobs(JOBS_PER_PAGE, token);
  }

  #databases(subject: string, input: GetDatabasesRequest): Promise<GetDatabasesResponse> {
    return this.#aws.call('glue', { action: 'glue:GetDatabases', subject }, (glue, options) =>
      glue.getDatabases({ CatalogId: this.#settings.catalogId, ...input }, options),
    );
  }

  async #jobs(MaxResults: number, NextToken?: string): Promise<ReplyPage> {
    const reply = await this.#aws.call('glue', { action: 'glue:GetJobs' }, (glue, options) =>
      glue.getJobs({ MaxResults, NextToken }, options),
    );

    return { replies: required(reply.Jobs, 'glue:GetJobs'), next: reply.NextToken };
  }

  #accessToJobs(): Promise<Access> {
    return this.#jobs(1).then(
      () => ({ state: 'readable' }),
      recover(['denied', 'missing'], ({ message }) => ({
        state: 'unreadable',
        problem: message,
        cure: 'To do without jobs, set extract_transforms: false.',
      })),
    );
  }
}

export async function callerAccount(aws: AwsClients): Promise<string> {
  const ofRole = accountOfRoles(aws.session.access);
  if (ofRole !== undefined) return ofRole;

  const action = 'sts:GetCallerIdentity';
  const reply = await aws.call('sts', { action }, (sts, options) =>
    sts.getCallerIdentity({}, options),
  );

  return required(reply.Account, action);
}
