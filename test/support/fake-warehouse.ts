import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { RELATION_NAMES, relation } from '../../src/sources/databricks/relations.js';
import { FakeHive } from './fake-hive.js';
import { FakeWorkspace, TOKEN } from './fake-workspace.js';
import { serveWorkspace } from './https-server.js';
import { loadSystemTables, openDuckDb } from './system-tables.js';
import { decode, encode, Int64, Types } from './thrift-messages.js';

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
const { TOperationState: State, TTypeId } = Types;

/**
 * A SQL warehouse for the real driver: Thrift over HTTPS in front, and DuckDB behind.
 *
 * `intercept(call)` is asked about every Thrift call, and can answer with a fault:
 * `{http, headers}`, `{sqlError, sqlState}`, `{statusError}`, `{pending: true}`, `{cut: true}`,
 * `{chunk: rows}` to set a chunk's size, `{reply: fields}`, or a promise, which holds the call up
 * until it settles.
 */
export class FakeWarehouse extends FakeWorkspace {
  statements = [];
  hive = new FakeHive();
  intercept = () => undefined;
  #operations = new Map();
  #server;
  #duckDb;

  /** It lasts as long as the current test. */
  static async start(estate) {
    const warehouse = await FakeWarehouse.open(estate);
    onTestFinished(() => warehouse.close());

    return warehouse;
  }

  static async open(estate) {
    const warehouse = new FakeWarehouse();

    warehouse.#duckDb = await openDuckDb();
    warehouse.#server = await serveWorkspace((...exchange) => warehouse.#handle(...exchange));
    await warehouse.load(estate);

    return warehouse;
  }

  close() {
    this.#server.close();
    this.#duckDb.connection.closeSync();
  }

  /** By full name: what DESCRIBE … AS JSON gives. */
  descriptions = {};

  get keys() {
    return { ...this.#server.keys, token: TOKEN };
  }

  load(estate) {
    for (const list of ['catalogs', 'connections'])
      this.lists[list] = estate.files.get(`rest/${list}.json`);

    return loadSystemTables(this.#duckDb.connection, estate);
  }

  /** Changes the tables behind it, which are called `sys_<relation>`. */
  alter(sql) {
    return this.#duckDb.connection.run(sql);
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
    if (request.url !== '/sql/1.0/warehouses/test') return this.handleApi(request, bytes, response);
    if (!this.isSignedIn(request)) return response.writeHead(403).end();

    const { method, sequence, body } = decode(bytes, 'Req');
    const statement =
      method === 'ExecuteStatement'
        ? describe(body)
        : this.#operations.get(idOf(body.operationHandle));
    const fault = (await this.intercept({ method, statement, request: body })) ?? {};

    if (fault.cut) return response.destroy();
    if (fault.http) return response.writeHead(fault.http, fault.headers).end();

    const fields = fault.statusError
      ? { status: { statusCode: Types.TStatusCode.ERROR_STATUS, errorMessage: fault.statusError } }
      : { status: OK, ...(fault.reply ?? (await this.#answer(method, body, statement, fault))) };

    return response.end(
      encode({ method, sequence, body: new Types[`T${method}Resp`](fields) }, 'Resp'),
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
        return { operationHandle: await this.#execute(statement, fault) };
      case 'GetOperationStatus':
        return statusOf(statement, fault);
      case 'GetResultSetMetadata':
        return {
          resultFormat: Types.TSparkRowSetType.COLUMN_BASED_SET,
          schema: { columns: statement.columns.map(toColumnDescription) },
        };
      case 'FetchResults':
        return nextChunk(statement, fault.chunk ?? Number(request.maxRows));
      case 'CancelOperation':
        statement.isCancelled = true;
        return {};
      default:
        return {};
    }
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

  async #run({ text, parameters }) {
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

    const local = RELATION_NAMES.reduce(
      (sql, name) =>
        sql
          .replaceAll(relation(name).systemName, `sys_${name}`)
          .replaceAll(`admin.snapshot.${name}`, `sys_${name}`),
      text
        .replace(/:(p\d+)/g, '$$$1')
        .replace('current_user()', `'${PRINCIPAL}'`)
        .replace(/admin\.\w+\.(group_membership|snapshot_log)/, 'sys_$1'),
    );
    const connection = await this.#duckDb.instance.connect();

    try {
      const result = await connection.runAndReadAll(local, parameters);
      const types = result.columnTypes().map(String);

      return {
        columns: result.columnNames().map((name, index) => ({ name, type: types[index] })),
        rows: result.getRowsJS(),
      };
    } catch (error) {
      return { failure: asDatabricksFailure(error.message) };
    } finally {
      connection.closeSync();
    }
  }
}

function describe({ statement: text, parameters: bound }) {
  const parameters = Object.fromEntries(
    (bound ?? []).map(({ name, value }) => [name, value.stringValue]),
  );

  return { text, parameters, values: Object.values(parameters), kind: kindOf(text), served: 0 };
}

function kindOf(text) {
  if (text.endsWith('WHERE 1=0')) return 'probe';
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

export function toColumnDescription({ name, type }, index) {
  const primitiveEntry = { type: type === 'VARCHAR' ? TTypeId.STRING_TYPE : TTypeId.BIGINT_TYPE };

  return { columnName: name, position: index + 1, typeDesc: { types: [{ primitiveEntry }] } };
}

function nextChunk(statement, size) {
  const rows = statement.rows.slice(statement.served, statement.served + size);
  statement.served += rows.length;

  const columns = statement.columns.map(({ type }, index) => {
    const cells = rows.map((row) => row[index]);
    const nulls = Buffer.alloc(Math.ceil(cells.length / 8));
    for (const [at, cell] of cells.entries()) if (cell === null) nulls[at >> 3] |= 1 << (at & 7);

    return type === 'VARCHAR'
      ? { stringVal: { nulls, values: cells.map((cell) => cell ?? '') } }
      : { i64Val: { nulls, values: cells.map((cell) => new Int64(Number(cell ?? 0))) } };
  });

  return {
    hasMoreRows: statement.served < statement.rows.length,
    results: { startRowOffset: new Int64(0), rows: [], columns },
  };
}

function newId() {
  const guid = Buffer.from(randomUUID().replaceAll('-', ''), 'hex');

  return { guid, secret: guid };
}

function idOf(handle) {
  return handle?.operationId.guid.toString('hex');
}
