import { type DBSQLClient, thrift } from '@databricks/sql';
import { LakemapError } from '../../../model/errors.js';

// The driver trusts whatever comes with HTTP 200. It waits for ever on what is not Thrift, and takes
// a reply that lacks its rows for the end of the result, so that tables would seem to be dropped.

export type Driver = Awaited<ReturnType<DBSQLClient['getDriver']>>;
type Rows = Awaited<ReturnType<Driver['fetchResults']>>;
type Metadata = Awaited<ReturnType<Driver['getResultSetMetadata']>>;
type Execution = Awaited<ReturnType<Driver['executeStatement']>>;

/** The part of Thrift's transport class through which each message's bytes pass. */
interface Transport {
  new (...parts: unknown[]): object;
  receiver(...parts: unknown[]): (bytes: Buffer) => void;
}

const { TOperationState, TStatusCode } = thrift.TCLIService_types;

/** Every message in Thrift's binary protocol starts with its version. */
const THRIFT_VERSION = Buffer.of(0x80, 0x01);

export class IncompleteReply extends LakemapError {
  constructor(lacking: string) {
    super(
      'transient',
      `A reply of the warehouse came without its ${lacking}. Check any proxy or gateway on the way.`,
    );
  }
}

export function rejectNonThriftReplies(transport: Transport): Transport {
  return class extends transport {
    static override receiver(...parts: unknown[]): (bytes: Buffer) => void {
      return (bytes) => {
        if (THRIFT_VERSION.equals(bytes.subarray(0, THRIFT_VERSION.length))) {
          return transport.receiver(...parts)(bytes);
        }

        throw new LakemapError(
          'transient',
          `${bytes.length === 0 ? 'An empty reply' : 'A page'} came in place of the warehouse's answer. Check workspace_url, and that no proxy or gateway on the way asks for a sign-in.`,
        );
      };
    }
  };
}

export function rejectIncompleteResults(driver: Driver): Driver {
  const execute = driver.executeStatement.bind(driver);
  const describe = driver.getResultSetMetadata.bind(driver);
  const fetch = driver.fetchResults.bind(driver);

  driver.executeStatement = (request) => execute(request).then(checkExecution);
  driver.getResultSetMetadata = (request) => describe(request).then(checkMetadata);
  driver.fetchResults = (request) => fetch(request).then(checkRows);

  return driver;
}

/** The reply to a quick statement includes its first rows, and closes it if there are no more. */
function checkExecution(reply: Execution): Execution {
  const { operationStatus, resultSetMetadata, resultSet, closeOperation } =
    reply.directResults ?? {};
  if (operationStatus?.operationState !== TOperationState.FINISHED_STATE) return reply;

  if (resultSetMetadata) checkMetadata(resultSetMetadata);

  if (resultSet) checkRows(resultSet);
  else if (closeOperation) throw new IncompleteReply('rows');

  return reply;
}

function checkMetadata(reply: Metadata): Metadata {
  if (reply.schema?.columns.length || hasFailed(reply)) return reply;

  throw new IncompleteReply('columns');
}

/** Even an empty result has a list of rows, so a missing list means an incomplete reply. */
function checkRows(reply: Rows): Rows {
  const { columns, arrowBatches, resultLinks } = reply.results ?? {};
  if (columns || arrowBatches || resultLinks || hasFailed(reply)) return reply;

  throw new IncompleteReply('rows');
}

/** The driver reports such a reply itself, in the warehouse's words. */
function hasFailed({ status }: Rows | Metadata): boolean {
  const { ERROR_STATUS, INVALID_HANDLE_STATUS } = TStatusCode;

  return status.statusCode === ERROR_STATUS || status.statusCode === INVALID_HANDLE_STATUS;
}
