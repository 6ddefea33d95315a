import { setTimeout as sleep } from 'node:timers/promises';
import { DBSQLClient, thrift } from '@databricks/sql';
import type { Sql } from 'sql-template-tag';
import type { WarehouseConfig } from '../../../config/source-config.js';
import type { Secrets } from '../../../model/secrets.js';
import type { ReadWatcher } from '../../../model/source.js';
import { HOUR_MS } from '../../../model/time.js';
import { waitFor } from '../../waiting.js';
import { OWN_MARK, render } from '../queries/fragments.js';
import type { Row } from '../system-tables.js';
import { classifyDriverError } from './driver-errors.js';
import type { Token, Tokens } from './tokens.js';

export interface ConnectionParts {
  tokens: Tokens;
  secrets: Secrets;
  watcher: ReadWatcher;
}

type Session = Awaited<ReturnType<DBSQLClient['openSession']>>;
type Operation = Awaited<ReturnType<Session['executeStatement']>>;

const REQUEST = { ms: 300_000, subject: 'A request to the warehouse' };
const STATEMENT = { ms: 2 * HOUR_MS, subject: 'A statement' };

/** A statement is always pending for a moment. Past this, the warehouse is cold or full. */
const SLOW_START_MS = 2000;

/** Cleaning up must not hold up a cancellation when the network is what failed. */
const CLEAN_UP_MS = 5000;

/** One session on a SQL warehouse, opened on first use. Every error it throws is classified. */
export class WarehouseConnection {
  readonly #source: WarehouseConfig;
  readonly #parts: ConnectionParts;
  // The default logger prints to stdout and takes over uncaught exceptions.
  readonly #client = new DBSQLClient({ logger: { log: () => {} } });
  #session: Session | undefined;
  #token: Token | undefined;

  constructor(source: WarehouseConfig, parts: ConnectionParts) {
    this.#source = source;
    this.#parts = parts;

    // The request that met the error rejects with it too.
    this.#client.on('error', () => {});
  }

  async *query(query: Sql): AsyncGenerator<Row[]> {
    const { text, parameters } = render(query, ':');
    const { pageSize: maxRows, useCloudFetch } = this.#source;

    this.#session ??= await this.#request(this.#openSession());
    this.#parts.watcher.requested();

    const operation = await this.#request(
      this.#session.executeStatement(`${OWN_MARK} ${text}`, {
        namedParameters: parameters,
        maxRows,
        useCloudFetch,
      }),
    );
    let isFinished = false;

    try {
      await this.#request(this.#untilFinished(operation), STATEMENT);
      isFinished = true;

      // Nothing else closes the operation meanwhile: `hasMoreRows` would take that for the end.
      do {
        yield (await this.#request(operation.fetchChunk({ maxRows }))) as Row[];
      } while (await this.#request(operation.hasMoreRows()));
    } finally {
      await cleanUp(isFinished ? operation.close() : operation.cancel());
    }
  }

  async close(): Promise<void> {
    await cleanUp(this.#client.close());
  }

  async #openSession(): Promise<Session> {
    const { origin, warehouseId, caCertificate } = this.#source.workspace;
    const { hostname, port } = new URL(origin);

    await this.#client.connect({
      host: hostname,
      port: port === '' ? undefined : Number(port),
      path: `/sql/1.0/warehouses/${warehouseId}`,
      authType: 'custom',
      provider: { authenticate: () => this.#authenticate() },
      customCaCert: caCertificate,
      userAgentEntry: 'lakemap',
      telemetryEnabled: false,
      // Longer waits are Temporal's job, where people can see them.
      retryMaxAttempts: 3,
      retryDelayMax: 5000,
    });

    return this.#client.openSession();
  }

  async #authenticate(): Promise<Record<string, string>> {
    this.#token = await this.#parts.tokens.current();

    return { Authorization: `Bearer ${this.#token.value}` };
  }

  #untilFinished(operation: Operation): Promise<void> {
    const { PENDING_STATE } = thrift.TCLIService_types.TOperationState;
    const slowAt = Date.now() + SLOW_START_MS;

    return operation.finished({
      callback: ({ operationState }) => {
        if (operationState === PENDING_STATE && Date.now() > slowAt) {
          this.#parts.watcher.waiting('The warehouse is starting, or the statement is queued.');
        }
      },
    });
  }

  async #request<Result>(request: Promise<Result>, deadline = REQUEST): Promise<Result> {
    const { watcher, secrets, tokens } = this.#parts;

    try {
      const result = await waitFor(request, watcher, deadline);
      if (this.#token) this.#token.wasAccepted = true;

      return result;
    } catch (error) {
      watcher.signal.throwIfAborted();

      throw classifyDriverError(error, {
        workspace: this.#source.workspace,
        secrets,
        hasSession: this.#session !== undefined,
        discardToken: () => this.#token !== undefined && tokens.discard(this.#token),
      });
    }
  }
}

async function cleanUp(work: Promise<unknown>): Promise<void> {
  await Promise.race([work.catch(() => {}), sleep(CLEAN_UP_MS, undefined, { ref: false })]);
}
