import { once } from 'node:events';
import { createServer } from 'node:http';
import { onFinished } from './lifetime.js';

export const REGION = 'eu-west-1';
export const [OWN, OTHER] = ['111111111111', '222222222222'];
export const SECRET_KEY = 'aws-secret-marker-4b7';

export const catalogOf = (account, region = REGION) => `glue:${region}:${account}`;

export const awsError = (type, message = 'Refused') => ({ type, message });
export const DENIED = awsError('AccessDeniedException', 'User is not authorized to perform this');

/** Each column is written as its name, a space and its type. */
export function glueTable(Name, columns = ['id bigint'], { Location, ...more } = {}) {
  const Columns = columns.map((column) =>
    typeof column === 'string' ? { .../^(?<Name>\S+) (?<Type>.*)$/.exec(column).groups } : column,
  );

  return { Name, TableType: 'EXTERNAL_TABLE', StorageDescriptor: { Columns, Location }, ...more };
}

/**
 * Glue, STS, S3 and Lake Formation on one loopback port, for the real SDK. Like AWS it pages, goes
 * by the caller's account unless CatalogId says otherwise, checks ExternalId and lets sessions expire.
 *
 * `intercept(call)` can answer with an `awsError`, `{cut: true}`, `{reply}`, or a promise of one.
 */
export class FakeAws {
  calls = [];
  intercept = () => undefined;
  pageSize = 100;
  jobs = [];
  /** By "bucket/key". */
  objects = new Map();
  /** By a script's text. */
  graphs = new Map();
  connections = new Map();
  /** By "database.table". */
  partitions = new Map();
  /** By "database", "database.table", "bucket" or "bucket/key". */
  tags = new Map();
  /** By ARN: who may assume it, and with which ExternalId. */
  roles = new Map();
  sessionSeconds = 3600;
  #catalogs = new Map();
  #sessions = new Map([['root', { account: OWN, arn: 'root' }]]);

  static async start() {
    const aws = new FakeAws();
    const server = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray().catch(() => [])).toString();

      await aws.#handle(request, body, response);
    });

    await once(server.listen(0, '127.0.0.1'), 'listening');
    onFinished(() => server.close().closeAllConnections());

    aws.url = `http://127.0.0.1:${server.address().port}`;

    return aws;
  }

  get keys() {
    return {
      aws_region: REGION,
      aws_endpoint_url: this.url,
      aws_access_key_id: 'root',
      aws_secret_access_key: SECRET_KEY,
      aws_retry_num: 1,
    };
  }

  database(Name, tables = [], { account = OWN, region = REGION, ...more } = {}) {
    this.#databasesOf(account, region).set(Name, {
      entry: { Name, CatalogId: account, ...more },
      tables,
    });

    return this;
  }

  dropDatabase(name) {
    this.#databasesOf(OWN, REGION).delete(name);
  }

  expireSessions() {
    for (const [key, session] of this.#sessions) session.hasExpired = key !== 'root';
  }

  deny(operation, when = () => true) {
    this.intercept = (call) =>
      call.operation === operation && when(call.input) ? DENIED : undefined;
  }

  inputsOf(operation) {
    return this.calls.filter((call) => call.operation === operation).map(({ input }) => input);
  }

  #databasesOf(account, region) {
    const name = catalogOf(account, region);
    if (!this.#catalogs.has(name)) this.#catalogs.set(name, new Map());

    return this.#catalogs.get(name);
  }

  async #handle(request, body, response) {
    const [, key, region, service] =
      /Credential=([^/]+)\/\d+\/([^/]+)\/([^/]+)/.exec(request.headers.authorization) ?? [];
    if (key === undefined) return response.writeHead(403).end();

    const caller = this.#sessions.get(key);
    const call = { service, region, caller, ...parseCall(service, request, body) };

    this.calls.push(call);

    const fault = refusalOf(caller) ?? (await this.intercept(call));
    if (fault?.cut) return response.destroy();

    const answer = fault ?? this.#answer(call);

    if (service === 'sts' || service === 's3') {
      const xml = `<Error><Code>${answer.type}</Code><Message>${answer.message}</Message></Error>`;
      const error = service === 's3' ? xml : `<ErrorResponse>${xml}</ErrorResponse>`;

      return answer.type
        ? response.writeHead(403).end(error)
        : response.writeHead(200, { etag: '"1"' }).end(answer.reply);
    }

    return response
      .writeHead(answer.type ? (answer.status ?? 400) : 200, {
        'content-type': 'application/x-amz-json-1.1',
      })
      .end(JSON.stringify(answer.reply ?? { __type: answer.type, Message: answer.message }));
  }

  #answer({ operation, input, caller, region }) {
    const databases = this.#databasesOf(input.CatalogId ?? caller.account, region);
    const found = (value, reply, type = 'EntityNotFoundException') =>
      value === undefined ? awsError(type) : { reply: reply(value) };

    switch (operation) {
      case 'GetDatabases': {
        const shared =
          input.ResourceShareType === 'ALL' ? this.#databasesOf(OTHER, region).values() : [];

        return this.#page(
          'DatabaseList',
          [...databases.values(), ...shared].map(({ entry }) => entry),
          input,
        );
      }
      case 'GetTables': {
        const tables = this.#tablesIn(databases.get(input.DatabaseName), region);

        return tables
          ? this.#page('TableList', tables, input)
          : awsError('EntityNotFoundException');
      }
      case 'GetTable': {
        const tables = this.#tablesIn(databases.get(input.DatabaseName), region);

        return found(
          tables?.find(({ Name }) => Name === input.Name),
          (Table) => ({ Table }),
        );
      }
      case 'GetPartitions':
        return this.#page(
          'Partitions',
          this.partitions.get(`${input.DatabaseName}.${input.TableName}`) ?? [],
          input,
        );
      case 'GetJobs':
        return this.#page('Jobs', this.jobs, input);
      case 'GetDataflowGraph':
        return this.graphs.has(input.PythonScript)
          ? { reply: this.graphs.get(input.PythonScript) }
          : awsError('InvalidInputException', `Cannot parse ${input.PythonScript}`);
      case 'GetConnection':
        return found(this.connections.get(input.Name), (url) => ({
          Connection: { ConnectionProperties: { JDBC_CONNECTION_URL: url } },
        }));
      case 'GetResourceLFTags': {
        const { Database, Table } = input.Resource;
        const own = this.tags.get(Database?.Name ?? `${Table.DatabaseName}.${Table.Name}`);
        const inherited = input.ShowAssignedLFTags ? {} : this.tags.get(Table?.DatabaseName);

        return { reply: { ...inherited, ...own } };
      }
      case 'GetObject':
        return found(this.objects.get(input.path), String, 'NoSuchKey');
      case 'GetTagging':
        return found(this.tags.get(input.path), taggingXml, 'NoSuchTagSet');
      case 'GetCallerIdentity':
        return stsReply(operation, `<Account>${caller.account}</Account>`);
      case 'AssumeRole':
        return this.#assume(input, caller);
      default:
        return awsError('UnknownOperationException');
    }
  }

  /** Through a link, tables come back with their owner's names. */
  #tablesIn(database, region) {
    const target = database?.entry.TargetDatabase;
    if (target)
      return this.#tablesIn(
        this.#databasesOf(target.CatalogId, target.Region ?? region).get(target.DatabaseName),
      );

    const { Name: DatabaseName, CatalogId } = database?.entry ?? {};

    return database?.tables.map((table) => ({ DatabaseName, CatalogId, ...table }));
  }

  #page(member, items, { NextToken = 'at-0', MaxResults = 100 }) {
    if (!NextToken.startsWith('at-')) return awsError('InvalidInputException');

    const start = Number(NextToken.slice(3));
    const end = start + Math.min(MaxResults, this.pageSize);

    return {
      reply: {
        [member]: items.slice(start, end),
        NextToken: end < items.length ? `at-${end}` : undefined,
      },
    };
  }

  #assume({ RoleArn, ExternalId }, caller) {
    const role = this.roles.get(RoleArn);
    if (role?.trusts !== caller.arn || role.externalId !== ExternalId)
      return awsError('AccessDenied');

    const key = `session${this.#sessions.size}`;
    this.#sessions.set(key, { account: RoleArn.split(':')[4], arn: RoleArn });

    return stsReply(
      'AssumeRole',
      `<Credentials><AccessKeyId>${key}</AccessKeyId><SecretAccessKey>secret-marker-${key}</SecretAccessKey>
      <SessionToken>token-marker-${key}</SessionToken>
      <Expiration>${new Date(Date.now() + this.sessionSeconds * 1000).toISOString()}</Expiration></Credentials>`,
    );
  }
}

function parseCall(service, { url, headers }, body) {
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');

  if (service === 'sts') {
    const input = Object.fromEntries(new URLSearchParams(body));

    return { operation: input.Action, input };
  }

  if (service === 's3') {
    const path = decodeURIComponent(pathname).replace(/^\/|\/$/g, '');

    return { operation: searchParams.has('tagging') ? 'GetTagging' : 'GetObject', input: { path } };
  }

  return {
    operation: (headers['x-amz-target'] ?? pathname).split(/[./]/).at(-1),
    input: JSON.parse(body),
  };
}

function refusalOf(caller) {
  if (caller === undefined)
    return awsError('UnrecognizedClientException', 'The security token is invalid');

  return caller.hasExpired
    ? awsError('ExpiredTokenException', 'The security token has expired')
    : undefined;
}

function stsReply(operation, result) {
  return {
    reply: `<${operation}Response><${operation}Result>${result}</${operation}Result></${operation}Response>`,
  };
}

function taggingXml(tags) {
  const each = Object.entries(tags).map(
    ([key, value]) => `<Tag><Key>${key}</Key><Value>${value}</Value></Tag>`,
  );

  return `<Tagging><TagSet>${each.join('')}</TagSet></Tagging>`;
}

export function linkTable(Name, CatalogId, DatabaseName, target, Region = undefined) {
  return { Name, TargetTable: { CatalogId, DatabaseName, Name: target, Region } };
}
