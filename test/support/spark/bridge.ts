import { serveWorkspace } from '../https-server.js';
import { decode, encode, Types } from '../thrift-messages.js';
import { SaslSocket } from './sasl-socket.js';

// What Databricks' driver and Spark's server disagree on. Rows pass through without being decoded.

const CALL_FIXES = {
  OpenSession(call) {
    call.client_protocol = Types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10;
  },

  /** Spark's protocol has no parameters, but its SQL can bind them. */
  ExecuteStatement(call) {
    if (!call.parameters?.length) return;

    const bindings = call.parameters.map(
      ({ name, type, value }) => `CAST(${quoted(value.stringValue)} AS ${type}) AS ${name}`,
    );

    call.statement = `EXECUTE IMMEDIATE ${quoted(call.statement)} USING ${bindings.join(', ')}`;
    call.parameters = null;
  },
};

const REPLY_FIXES = {
  /** The driver drops parameters for a server that claims any older version. */
  OpenSession(reply) {
    reply.serverProtocolVersion = Types.TProtocolVersion.SPARK_CLI_SERVICE_PROTOCOL_V8;
  },

  /** Spark numbers columns from 0 and the driver from 1, which would shift every value by one. */
  GetResultSetMetadata(reply) {
    reply.resultFormat = Types.TSparkRowSetType.COLUMN_BASED_SET;
    for (const [index, column] of (reply.schema?.columns ?? []).entries())
      column.position = index + 1;
  },
};

/** Puts a workspace's HTTPS endpoint in front of Spark. `rewrite` changes each statement, and `rest` is a `FakeRest`. */
export async function startBridge(
  sparkPort,
  { rewrite = (statement) => statement, rest = undefined } = {},
) {
  // Spark ends a session when the socket that opened it closes, so none is closed until the end.
  const sockets = [];
  const idle = [];

  const takeSocket = async () =>
    idle.pop() ?? sockets[sockets.push(await SaslSocket.open(sparkPort)) - 1];

  const server = await serveWorkspace(async (request, bytes, response) => {
    if (request.url.startsWith('/api/'))
      return rest ? rest.handle(request, response) : answerWithoutRest(request, response);

    const call = decode(bytes, 'Req');
    if (call.method === 'ExecuteStatement') call.body.statement = rewrite(call.body.statement);
    CALL_FIXES[call.method]?.(call.body);

    const socket = await takeSocket();
    const replyBytes = await socket.exchange(encode(call, 'Req'));
    idle.push(socket);

    const reply = REPLY_FIXES[call.method] && decode(replyBytes, 'Resp');
    if (!reply?.body) return response.end(replyBytes);

    REPLY_FIXES[call.method](reply.body);

    return response.end(encode(reply, 'Resp'));
  });

  return {
    keys: { ...server.keys, token: 'dummy' },

    close() {
      server.close();
      for (const socket of sockets) socket.close();
    },
  };
}

/** Spark has no REST API: no foreign catalogs or dashboards to list, and nothing to fall back on. */
function answerWithoutRest({ url }, response) {
  const isList = /\/(catalogs|connections|dashboards|sql\/queries|spaces)\?/.test(url);

  return response.writeHead(isList ? 200 : 404).end('{}');
}

function quoted(text) {
  return `'${text.replaceAll('\\', '\\\\').replaceAll("'", "\\'")}'`;
}
