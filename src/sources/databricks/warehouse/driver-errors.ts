import { z } from 'zod';
import type { Secrets } from '../../../credentials/secrets.js';
import { type ErrorKind, LakemapError, messageOf } from '../../../model/errors.js';
import { ConnectionError, type Diagnosis } from '../../../network/connection-error.js';
import { classifyNetworkError } from '../../../network/failures.js';
import { classifyHttpStatus, parseRetryAfter } from '../../../network/http-statuses.js';
import type { Workspace } from '../config/workspace.js';
import { StatementError } from '../statement-faults.js';
import { ADDRESS_CURE, quoteDatabricks, workspaceNames } from './workspace-fetch.js';

interface RequestContext {
  workspace: Workspace;
  secrets: Secrets;
  hasSession: boolean;
  /** Drops the token in use, and returns whether a new one may help. */
  discardToken(): boolean;
  explainRefusal(status: number): Promise<Diagnosis>;
}

/** A refused token has been dropped, so the same request would now go with a new one. */
export class TokenDiscarded extends LakemapError {}

// The driver exports none of its error classes, so its errors are recognised by their shape.

type ReplyHeaders = Pick<Headers, 'get'>;

const httpFailure = z.object({
  statusCode: z.number(),
  response: z.object({ headers: z.custom<ReplyHeaders>() }),
});

const sqlFailure = z.object({
  response: z.object({ sqlState: z.string().nullish(), errorMessage: z.string().nullish() }),
});

const networkFailure = z.object({ name: z.literal('FetchError') });

const exhaustedRetries = z.object({ payload: z.instanceof(Error) });

const timedOutOperation = z.object({ errorCode: z.literal('TIMEOUT') });

/** The headers in which a warehouse explains a refusal, with the most specific first. */
const REASON_HEADERS = [
  'x-thriftserver-error-message',
  'x-databricks-error-or-redirect-message',
  'x-databricks-reason-phrase',
];

/** The error class and the SQL state can be anywhere in the text. The first match wins. */
const SQL_FAULTS: [RegExp, ErrorKind][] = [
  [/returned too much data/i, 'too-large'],
  [/INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED|SQLSTATE: 42501/, 'denied'],
  [/(TABLE_OR_VIEW|SCHEMA|CATALOG|FIELD)_NOT_FOUND|NO_SUCH_CATALOG|UNRESOLVED_COLUMN/, 'missing'],
  [/SQLSTATE: (42P01|42703|42704)/, 'missing'],
  [/REQUEST_LIMIT_EXCEEDED|RESOURCE_EXHAUSTED|TEMPORARILY_UNAVAILABLE/, 'busy'],
  [
    /UC_NOT_ENABLED|PARSE_SYNTAX_ERROR|UNBOUND_SQL_PARAMETER|SQLSTATE: (56038|42601|42P02)/,
    'invalid',
  ],
];

export async function classifyDriverError(
  error: unknown,
  context: RequestContext,
): Promise<LakemapError> {
  if (error instanceof LakemapError) return error;

  const http = httpFailure.safeParse(error).data;
  if (http) return fromStatus(http.statusCode, http.response.headers, context);

  // When its own retries run out, the driver keeps the status only in the text.
  const exhausted = /^Hive driver: (\d{3}) when connecting/.exec(messageOf(error))?.[1];
  if (exhausted) return fromStatus(Number(exhausted), new Headers(), context);

  if (networkFailure.safeParse(lastAttemptOf(error)).success) {
    const { origin, network } = context.workspace;

    return classifyNetworkError(lastAttemptOf(error), workspaceNames(origin), network);
  }

  return fromSqlFailure(error, context.secrets);
}

/** When its own retries of a network error run out, the driver wraps the last one. */
export function lastAttemptOf(error: unknown): unknown {
  return exhaustedRetries.safeParse(error).data?.payload ?? error;
}

/** Whether the warehouse itself ended a statement for taking too long. */
export function isStatementTimeout(error: unknown): boolean {
  const text = sqlFailure.safeParse(error).data?.response.errorMessage ?? '';

  return timedOutOperation.safeParse(error).success || /QUERY_EXECUTION_TIMEOUT/.test(text);
}

async function fromStatus(
  status: number,
  headers: ReplyHeaders,
  context: RequestContext,
): Promise<LakemapError> {
  const { origin, warehouseId } = context.workspace;
  const retryAfter = headers.get('retry-after');

  const reason = REASON_HEADERS.map((name) => headers.get(name)?.trim()).find(Boolean);
  const said = reason ? ` ${quote(reason, context.secrets)}` : '';

  if (status === 401 || status === 403) {
    if (context.discardToken()) {
      return new TokenDiscarded(
        'transient',
        `${origin} refused the access token (HTTP ${status}), which may have expired.${said} If a new one is refused too, check that its principal has CAN USE on the warehouse ${warehouseId}.`,
      );
    }

    const diagnosis = await context.explainRefusal(status);

    return new ConnectionError('invalid', { ...diagnosis, problem: diagnosis.problem + said });
  }

  if (status === 404) {
    const dropped = `The warehouse has dropped the session or its result (HTTP 404).${said}`;
    const unknown = `${origin} has no warehouse ${warehouseId} (HTTP 404).${said} Check warehouse_id.`;

    return context.hasSession
      ? new LakemapError('transient', dropped)
      : new LakemapError('invalid', unknown);
  }

  if (status === 503) {
    return new LakemapError(
      'busy',
      `The warehouse is starting, or is unavailable (HTTP 503).${said}`,
      { retryAfterMs: parseRetryAfter(retryAfter) },
    );
  }

  const doing = `The request to the warehouse ${warehouseId}`;
  const cure = reason ? '' : ADDRESS_CURE;
  const { kind, message, retryAfterMs } = classifyHttpStatus(status, retryAfter, doing, cure);

  return new LakemapError(kind, message + said, { retryAfterMs });
}

/** Anything not recognised, such as a lost cursor, is worth another try. */
function fromSqlFailure(error: unknown, secrets: Secrets): LakemapError {
  const response = sqlFailure.safeParse(error).data?.response;
  const text = response?.errorMessage || messageOf(error);

  const evidence = `${text}\n${messageOf(error)}\nSQLSTATE: ${response?.sqlState}`;
  const kind = SQL_FAULTS.find(([pattern]) => pattern.test(evidence))?.[1] ?? 'transient';

  return new StatementError(kind, quote(text, secrets));
}

/** Leaves out the Java class before the message, and the SQL state after it. */
function quote(text: string, secrets: Secrets): string {
  const message = secrets
    .redact(text)
    .replace(/([a-z]\w*\.)+[A-Z]\w*(Exception|Error): (Error running query: )?/g, '')
    .replace(/[^\S\n]*SQLSTATE: \w+.*/, '');

  return quoteDatabricks(message, 300);
}
