import type { Agent } from 'node:http';
import { Readable } from 'node:stream';
import { DBSQLClient } from '@databricks/sql';
import { type Driver, rejectIncompleteResults, rejectNonThriftReplies } from './reply-checks.js';

type ConnectionProvider = Awaited<ReturnType<DBSQLClient['getConnectionProvider']>>;
type RetryPolicy = Awaited<ReturnType<ConnectionProvider['getRetryPolicy']>>;

/**
 * The driver, with its Thrift calls and its downloads sent through an agent of ours. Its own
 * `proxy` option knows no NO_PROXY, and forgets a private authority inside the tunnel.
 */
export class RoutedClient extends DBSQLClient {
  readonly #agent: Agent;
  #provider: ConnectionProvider | undefined;
  #driver: Promise<Driver> | undefined;

  constructor(agent: Agent) {
    // The default logger prints to stdout and takes over uncaught exceptions.
    super({ logger: { log: () => {} } });
    this.#agent = agent;

    // An unhandled event would end the process. The failed request rejects with the same error.
    this.on('error', () => {});
  }

  override getDriver(): Promise<Driver> {
    this.#driver ??= super.getDriver().then(rejectIncompleteResults);

    return this.#driver;
  }

  override async getConnectionProvider(): Promise<ConnectionProvider> {
    const provider = await super.getConnectionProvider();
    if (provider === this.#provider) return provider;

    const newPolicy = provider.getRetryPolicy.bind(provider);

    provider.getAgent = async () => this.#agent;
    provider.getRetryPolicy = async () => rejectEmptyFiles(await newPolicy());
    this.#provider = provider;

    const connection = await provider.getThriftConnection();
    connection.transport = rejectNonThriftReplies(connection.transport);

    return provider;
  }
}

/** A proxy can return an empty reply for a file, and the driver would silently skip its rows. */
function rejectEmptyFiles(policy: RetryPolicy): RetryPolicy {
  return {
    shouldRetry: (details) => policy.shouldRetry(details),

    async invokeWithRetry(operation) {
      const details = await policy.invokeWithRetry(operation);
      const { ok, body } = details.response;

      const isDownload = details.request.method === 'GET' && ok;
      if (isDownload && body instanceof Readable && !body.readableDidRead) {
        throw new Error('A result file is empty.');
      }

      return details;
    },
  };
}
