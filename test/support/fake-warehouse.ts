import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { relation, SYSTEM_RELATIONS } from '../../src/sources/databricks/relations.js';
import { REST_LISTS } from '../../src/sources/databricks/rest-lists.js';
import { FakeHive } from './fake-hive.js';
import { FakeWorkspace, TOKEN } from './fake-workspace.js';
import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';
import { describeResult, takeRows } from './result-formats.js';
import { Tables } from './shared-duckdb.js';
import { systemTablesOf } from './system-tables.js';
import { decode, encode, Types } from './thrift-messages.js';

export { CLIENT, TOKEN } from './fake-workspace.js';

export const PRINCIPAL = 'harvester';

export const denial = (object) => ({
  sqlState: '42501',
  sqlError: `org.apache.hive.service.cli.HiveSQLException: Error running query: [INSUFFICIENT_PERMISSIONS] Insufficient privileges: User does not have SELECT on Table '${object}'. SQLSTATE: 42501\n\tat org.apache.Some.frame(Some.java:1)`,
});

export const TOO_MUCH_DATA = {
  sqlError:
    'System Table query returned too much data. Please repeat query with more selective predicates.',
};

const OK = { statusCode: Types.TStatusCode.SUCCESS_STATUS };
const FAILED = Types.TStatusCode.ERROR_STATUS;
const { TOperationState: State } = Types;

const MOST_PARAMETERS = 256;

/** How long the reply to ExecuteStatement waits for the statement to finish. */
const DIRECT_WAIT_MS = 500;

/**
 * A SQL warehouse for the real driver: Thrift over HTTPS in front, and DuckDB behind.
 *
 * `intercept(call)` is asked about every Thrift call, and can answer with a fault:
 * `{http, headers}`, `{sqlError, sqlState}`, `{statusError}`, `{pending: true}`, `{cut: true}`,
 * `{chunk: rows}` to set a chunk's size, `{reply: fields}`, or a promise, which holds the call up
 * until it settles.
 *
 * As the driver asks, the reply to ExecuteStatement also holds the status, the metadata and the
 * first rows. `intercept` is asked about each of those as if it were a call of its own.
 */
export class FakeWarehouse extends FakeWorkspace {
  statements = [];
  hive = new FakeHive();
  intercept = () => undefined;
  #operations = new Map();
  #server;
  #tables = new Tables();

  /** It lasts as long as the current test. */
  static async start(estate) {
    const warehouse = await FakeWarehouse.open(estate);
    onFinished(() => warehouse.close());

    return warehouse;
  }

  static async open(estate) {
    const warehouse = new FakeWarehouse();

    warehouse.#server = await serveWorkspace((...exchange) => warehouse.#handle(...exchange));
    warehouse.load(estate);

    return warehouse;
  }

  close() {
    this.#server.close();
  }

  /** By full name: what DESCRIBE … AS JSON gives. */
  descriptions = {};

  /** By full name: the `sizeInBytes` that DESCRIBE DETAIL gives. Any other table is not found. */
  sizes = {};

  get keys() {
    return { ...this.#server.keys, token: TOKEN };
  }

  load(estate) {
    for (const list of REST_LISTS) this.lists[list] = estate.files.get(`rest/${list}.json`);

    this.#tables.load(systemTablesOf(estate));
  }

  /** Changes the tables behind it, which are called `sys_<relation>`. */
  alter(sql) {
    return this.#tables.alter(sql);
  }

  /** Fails every statement that names a relation, or only those about one catalog. */
  deny(name, catalog = undefined) {
    this.intercept = ({ method, statement }) =>
      method === 'ExecuteStatement' &&
      statement.text.includes(name) &&
      (!catalog || statement.values.includes(catalog))
        ? denial(name)
        : undefined;
  }

  /** The statements that read rows of a kind, as opposed to probing. */
  reads(kind) {
    return this.statements.filter((statement) => statement.kind === kind);
  }

  async #handle(request, bytes, response) {
    if (request.url.split('?')[0] !== '/sql/1.0/warehouses/test')
      return this.handleApi(request, bytes, response);
    if (!this.isSignedIn(request)) return response.writeHead(403).end();

    const { method, sequence, body } = decode(bytes, 'Req');
    const statement =
      method === 'ExecuteStatement'
        ? describe(body)
        : this.#operations.get(idOf(body.operationHandle));

    try {
      const reply = await this.#reply(method, body, statement);

      return response.end(encode({ method, sequence, body: reply }, 'Resp'));
    } catch (fault) {
      if (fault.cut) return response.destroy();
      if (fault.http) return response.writeHead(fault.http, fault.headers).end();

      throw fault;
    }
  }

  /** Throws a fault that leaves no Thrift reply. */
  async #reply(method, request, statement) {
    const fault = (await this.intercept({ method, statement, request })) ?? {};
    if (fault.cut || fault.http) throw fault;

    return new Types[`T${method}Resp`](
      fault.statusError
        ? { status: { statusCode: FAILED, errorMessage: fault.statusError } }
        : {
            status: OK,
            ...(fault.reply ?? (await this.#answer(method, request, statement, fault))),
          },
    );
  }

  async #answer(method, request, statement, fault) {
    switch (method) {
      case 'OpenSession':
        return {
          serverProtocolVersion: Types.TProtocolVersion.SPARK_CLI_SERVICE_PROTOCOL_V8,
          sessionHandle: { sessionId: newId() },
        };
      case 'ExecuteStatement':
        return {
          operationHandle: await this.#execute(statement, fault),
          directResults:
            request.getDirectResults &&
            (await this.#directResults(request.getDirectResults, statement)),
        };
      case 'GetOperationStatus':
        return statusOf(statement, fault);
      case 'GetResultSetMetadata':
        return describeResult(statement);
      case 'FetchResults':
        return takeRows(statement, fault.chunk ?? Number(request.maxRows));
      case 'CancelOperation':
        statement.isCancelled = true;
        return {};
      default:
        return {};
    }
  }

  /** A result that fits in them is closed at once. */
  async #directResults(request, statement) {
    const ask = (method) => this.#reply(method, request, statement);

    const running = { status: OK, operationState: State.RUNNING_STATE };
    const operationStatus = await Promise.race([
      ask('GetOperationStatus'),
      sleep(DIRECT_WAIT_MS, running, { ref: false }),
    ]);
    if (operationStatus.operationState !== State.FINISHED_STATE) return { operationStatus };

    const resultSetMetadata = await ask('GetResultSetMetadata');
    const resultSet = await ask('FetchResults');
    const closeOperation = resultSet.hasMoreRows ? undefined : await ask('CloseOperation');

    return { operationStatus, resultSetMetadata, resultSet, closeOperation };
  }

  async #execute(statement, fault) {
    const handle = {
      operationId: newId(),
      operationType: Types.TOperationType.EXECUTE_STATEMENT,
      hasResultSet: true,
    };

    this.statements.push(statement);
    this.#operations.set(idOf(handle), statement);
    Object.assign(statement, fault.sqlError ? { failure: fault } : await this.#run(statement));

    return handle;
  }

  async #run({ text, parameters, values }) {
    if (values.length > MOST_PARAMETERS)
      return { failure: { sqlError: `A statement can have ${MOST_PARAMETERS} parameters.` } };

    const detailed = /DESCRIBE DETAIL (.*)$/.exec(text)?.[1].replaceAll('`', '');
    if (detailed && !(detailed in this.sizes))
      return { failure: asDatabricksFailure(`Catalog Error: Table ${detailed}`) };
    if (detailed) {
      const size = this.sizes[detailed] ?? 'NULL';

      return this.#tables.query(`SELECT 'delta' AS format, ${size}::BIGINT AS "sizeInBytes"`, {});
    }

    const fromHive = this.hive.answer(text);
    if (fromHive) return fromHive;

    const described =
      this.descriptions[
        /DESCRIBE TABLE EXTENDED (.*) AS JSON$/.exec(text)?.[1].replaceAll('`', '')
      ];
    if (described)
      return {
        columns: [{ name: 'json_metadata', type: 'VARCHAR' }],
        rows: [[JSON.stringify(described)]],
      };

    const local = SYSTEM_RELATIONS.reduce(
      (sql, name) =>
        sql
          .replaceAll(relation(name).systemName, `sys_${name}`)
          .replaceAll(`admin.snapshot.${name}`, `sys_${name}`),
      text
        .replace(/:(p\d+)/g, '$$$1')
        .replace('SHOW CATALOGS', 'SELECT catalog_name AS catalog FROM sys_catalogs')
        .replace('current_user()', `'${PRINCIPAL}'`)
        .replace(/admin\.\w+\.(group_membership|snapshot_log)/, 'sys_$1'),
    );

    return this.#tables
      .query(local, parameters)
      .catch((error) => ({ failure: asDatabricksFailure(error.message) }));
  }
}

function describe({ statement: text, parameters: bound, ...flags }) {
  const parameters = Object.fromEntries(
    (bound ?? []).map(({ name, value }) => [name, value.stringValue]),
  );

  return {
    text,
    parameters,
    values: Object.values(parameters),
    kind: kindOf(text),
    served: 0,
    isArrow: Boolean(flags.canReadArrowResult),
    isCompressed: Boolean(flags.canReadArrowResult && flags.canDecompressLZ4Result),
    mayLink: Boolean(flags.canDownloadResult),
  };
}

function kindOf(text) {
  if (/(WHERE 1=0|LIMIT 1)$/.test(text)) return 'probe';
  if (text.includes('FULL JOIN mappings')) return 'edges';
  if (text.includes('by_user')) return 'usage';
  if (text.includes('column_lists')) return 'tables';

  return 'other';
}

function asDatabricksFailure(message) {
  if (message.startsWith('Catalog Error: Table'))
    return { sqlState: '42P01', sqlError: `[TABLE_OR_VIEW_NOT_FOUND] ${message}` };
  if (/^Binder Error.*(column|Column)/.test(message))
    return { sqlState: '42703', sqlError: `[UNRESOLVED_COLUMN.WITH_SUGGESTION] ${message}` };

  return { sqlState: '42601', sqlError: `[PARSE_SYNTAX_ERROR] ${message}` };
}

function statusOf({ failure, isCancelled }, fault) {
  if (isCancelled) return { operationState: State.CANCELED_STATE };
  if (fault.pending) return { operationState: State.PENDING_STATE };
  if (failure)
    return {
      operationState: State.ERROR_STATE,
      sqlState: failure.sqlState,
      errorMessage: failure.sqlError,
    };

  return { operationState: State.FINISHED_STATE };
}

function newId() {
  const guid = Buffer.from(randomUUID().replaceAll('-', ''), 'hex');

  return { guid, secret: guid };
}

function idOf(handle) {
  return handle?.operationId.guid.toString('hex');
}
