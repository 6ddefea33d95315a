import { setTimeout as sleep } from 'node:timers/promises';
import { type DBSQLClient, thrift } from '@databricks/sql';
import { raw, type Sql } from 'sql-template-tag';
import type { Secrets } from '../../../credentials/secrets.js';
import { collect, getOrCreate } from '../../../model/collections.js';
import { isKind } from '../../../model/errors.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { sharedAgents } from '../../../network/agents.js';
import { asLoginFailure } from '../../../network/connection-error.js';
import { type Deadline, DeadlineExceeded, waitFor } from '../../../network/waiting.js';
import type { WarehouseConfig } from '../config/settings.js';
import { OWN_MARK, render } from '../queries/fragments.js';
import { KeepsFailing, TooSlow } from '../statement-faults.js';
import type { Row } from '../system-tables.js';
import { asLinkFailure, DeliveredRows, LinkFailure } from './cloud-fetch.js';
import { classifyDriverError, isStatementTimeout, TokenDiscarded } from './driver-errors.js';
import { explainWarehouseRefusal } from './refusals.js';
import { RoutedClient } from './routed-client.js';
import type { AccessToken, Tokens } from './tokens.js';
import { WarehouseState } from './warehouse-state.js';
import { routingHeaders } from './workspace-fetch.js';

export interface ConnectionParts {
  tokens: Tokens;
  secrets: Secrets;
  watcher: ReadWatcher;
  /** The worker's warehouses by address. Without it, a connection shares nothing with others. */
  warehouses?: Map<string, WarehouseState>;
}

type Session = Awaited<ReturnType<DBSQLClient['openSession']>>;
type Operation = Awaited<ReturnType<Session['executeStatement']>>;

const REQUEST = { ms: 300_000, subject: 'A request to the warehouse' };

/** A statement is always pending for a moment. After this long, the warehouse is starting or busy. */
const SLOW_START_MS = 2000;

/** Cleaning up must not hold up a cancellation when the network is what failed. */
const CLEAN_UP_MS = 5000;

class StatementOverdue extends DeadlineExceeded {}

/** One session on a SQL warehouse, opened on first use. Every error it throws is classified. */
export class WarehouseConnection {
  readonly #source: WarehouseConfig;
  readonly #parts: ConnectionParts;
  readonly #client: DBSQLClient;
  readonly #warehouse: WarehouseState;
  #connected: Promise<void> | undefined;
  #session: Session | undefined;
  #token: AccessToken | undefined;
  #hasGivenUp = false;

  constructor(source: WarehouseConfig, parts: ConnectionParts) {
    const { origin, warehouseId, network, caCertificate } = source.workspace;
    const { warehouses = new Map<string, WarehouseState>() } = parts;

    this.#source = source;
    this.#parts = parts;
    this.#client = new RoutedClient(sharedAgents(network, { caCertificate }).httpsAgent);
    this.#warehouse = getOrCreate(
      warehouses,
      `${origin}/${warehouseId}`,
      () => new WarehouseState(source.warehouseConcurrency),
    );
  }

  async *query(query: Sql): AsyncGenerator<Row[]> {
    const delivered = new DeliveredRows();

    try {
      yield* this.#read(query, delivered);
    } catch (error) {
      if (error instanceof StatementOverdue && (await this.#isAnswering())) {
        throw new TooSlow(error.message);
      }
      if (!(error instanceof LinkFailure)) throw error;

      if (this.#warehouse.linksWork) {
        this.#warehouse.linksWork = false;
        await this.#parts.watcher.noted?.(error.toNote(this.#source.workspace.warehouseId));
      }

      yield* delivered.restOf(this.#read(query, new DeliveredRows()));
    }
  }

  /**
   * Gives the error to throw for a failed statement. On the step's last attempt, if the warehouse
   * answers other statements, the failure costs only this read and not the run. Later failures on
   * this connection are then not retried, or a step would wait out its retries for every read.
   */
  async isolateFailure(error: unknown): Promise<unknown> {
    if (!isKind(error, 'transient', 'invalid')) return error;

    const willRetry = !this.#hasGivenUp && this.#parts.watcher.willRetry?.(error);
    if (willRetry || this.#session === undefined || !(await this.#isAnswering())) return error;

    this.#hasGivenUp = true;

    return new KeepsFailing(`${error.message} The warehouse answers other statements.`);
  }

  async close(): Promise<void> {
    await cleanUp(this.#client.close());
  }

  async #isAnswering(): Promise<boolean> {
    try {
      await collect(this.#read(raw('SELECT 1'), new DeliveredRows()));

      return true;
    } catch {
      this.#parts.watcher.signal.throwIfAborted();

      return false;
    }
  }

  /** Rows that were downloaded from cloud storage are recorded in `delivered`. */
  async *#read(query: Sql, delivered: DeliveredRows): AsyncGenerator<Row[]> {
    const { pageSize: maxRows } = this.#source;

    // The slot is released before the first row, so a reader may run a statement while it reads another.
    const operation = await this.#warehouse.withSlot(this.#parts.watcher, () =>
      this.#execute(query).catch((error: unknown) => {
        if (error instanceof TokenDiscarded) return this.#execute(query);

        throw error;
      }),
    );

    try {
      const { resultFormat } = await this.#request(operation.getResultMetadata());
      const isLinked = String(resultFormat) === 'URL_BASED';
      const recognise = isLinked ? asLinkFailure : undefined;

      // Nothing else may close the operation during this loop, or `hasMoreRows` would report the end.
      do {
        const chunk = operation.fetchChunk({ maxRows }) as Promise<Row[]>;
        const rows = await this.#request(chunk, REQUEST, recognise);
        if (isLinked) delivered.add(rows);

        yield rows;
      } while (await this.#request(operation.hasMoreRows()));
    } finally {
      await cleanUp(operation.close());
    }
  }

  /** Runs a statement until its result is ready, or cancels it. */
  async #execute(query: Sql): Promise<Operation> {
    const { text, parameters } = render(query, ':');
    const { pageSize, useCloudFetch, statementTimeoutSeconds } = this.#source;

    const deadline = {
      ms: statementTimeoutSeconds * 1000,
      subject: 'A statement',
      cure: 'Raise statement_timeout_seconds, or use a larger warehouse.',
    };

    this.#session ??= await this.#request(this.#openSession());
    this.#parts.watcher.requested();

    const started = this.#session.executeStatement(`${OWN_MARK} ${text}`, {
      namedParameters: parameters,
      maxRows: pageSize,
      useCloudFetch: useCloudFetch && this.#warehouse.linksWork,
    });

    try {
      const operation = await this.#request(started);

      await this.#request(this.#untilFinished(operation), deadline, (error) =>
        error instanceof DeadlineExceeded || isStatementTimeout(error)
          ? new StatementOverdue(deadline)
          : undefined,
      );

      return operation;
    } catch (error) {
      // A cancellation can come before the warehouse's first reply, which names the operation.
      await cleanUp(started.then((operation) => operation.cancel()));

      throw error;
    }
  }

  async #openSession(): Promise<Session> {
    // After a second `connect`, the driver would go on sending the first one's token.
    this.#connected ??= this.#connect();
    await this.#connected;

    // With this setting, the warehouse ends a slow statement even if this process has died.
    return this.#client.openSession({
      configuration: { STATEMENT_TIMEOUT: String(this.#source.statementTimeoutSeconds) },
    });
  }

  async #connect(): Promise<void> {
    const { origin, warehouseId, workspaceId } = this.#source.workspace;
    const { hostname, port } = new URL(origin);

    await this.#client.connect({
      host: hostname,
      port: port === '' ? undefined : Number(port),
      path: `/sql/1.0/warehouses/${warehouseId}${workspaceId ? `?o=${workspaceId}` : ''}`,
      authType: 'custom',
      provider: { authenticate: () => this.#authenticate() },
      userAgentEntry: 'lakemap',
      telemetryEnabled: false,
      // Longer waits are Temporal's job, where people can see them.
      retryMaxAttempts: 3,
      retryDelayMax: 5000,
    });
  }

  async #authenticate(): Promise<Record<string, string>> {
    this.#token = await this.#parts.tokens.current().catch((error) => {
      throw asLoginFailure(error);
    });

    return {
      Authorization: `Bearer ${this.#token.value}`,
      ...routingHeaders(this.#source.workspace),
    };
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

  /** Awaits a call of the driver. `recognise` classifies the errors that are special to that call. */
  async #request<Result>(
    request: Promise<Result>,
    deadline: Deadline = REQUEST,
    recognise?: (error: unknown) => Error | undefined,
  ): Promise<Result> {
    const { watcher } = this.#parts;

    try {
      const result = await waitFor(request, watcher, deadline);
      if (this.#token) this.#token.wasAccepted = true;

      return result;
    } catch (error) {
      watcher.signal.throwIfAborted();

      throw recognise?.(error) ?? (await this.#classify(error));
    }
  }

  #classify(error: unknown): Promise<Error> {
    const { workspace } = this.#source;
    const { watcher, secrets, tokens } = this.#parts;
    const token = this.#token;

    return classifyDriverError(error, {
      workspace,
      secrets,
      hasSession: this.#session !== undefined,
      discardToken: () => token !== undefined && tokens.discard(token),
      explainRefusal: (status) =>
        waitFor(explainWarehouseRefusal(workspace, token?.value, status), watcher, REQUEST),
    });
  }
}

async function cleanUp(work: Promise<unknown>): Promise<void> {
  await Promise.race([work.catch(() => {}), sleep(CLEAN_UP_MS, undefined, { ref: false })]);
}
