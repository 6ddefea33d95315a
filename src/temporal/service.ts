import { Client, Connection, type ConnectionOptions } from '@temporalio/client';
import type { Environment } from '../config/environment.js';
import { requireDiskSpace, watchDiskSpace } from '../files/disk.js';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { isLoopback } from '../network/routes.js';
import {
  type EmbeddedOptions,
  type EmbeddedServer,
  findEmbeddedServer,
  joinEmbeddedServer,
} from './embedded.js';
import { endpointAt, type TemporalEndpoint } from './endpoint.js';

/** A Temporal server that answers: the one that the environment names, or the home's own. */
export interface TemporalService {
  client: Client;
  endpoint: TemporalEndpoint;
  namespace: string;
  /** Known only for the embedded server, and only while its UI is on. */
  uiUrl: string | undefined;
  /** Where the embedded server keeps its state. Undefined for any other. */
  home: string | undefined;
  close(): Promise<void>;
}

const CONNECT_TIMEOUT_MS = 15_000;
/** A user of the web app is waiting for the answer. */
const BRIEF_TIMEOUT_MS = 4000;
const NOT_FOUND = '5';

export async function connectTemporal(options: EmbeddedOptions): Promise<TemporalService> {
  const { env, home } = options;
  if (env.TEMPORAL_ADDRESS) return connectExternal(env.TEMPORAL_ADDRESS, env, CONNECT_TIMEOUT_MS);

  const embedded = await joinEmbeddedServer(options);

  try {
    return await connect({ address: embedded.address }, 'default', { embedded, home });
  } catch (error) {
    await embedded.leave();

    throw error;
  }
}

/** Connects to a server that is already up. It starts none, and keeps none running. */
export async function reachTemporal(home: string, env: Environment): Promise<TemporalService> {
  if (env.TEMPORAL_ADDRESS) return connectExternal(env.TEMPORAL_ADDRESS, env, BRIEF_TIMEOUT_MS);

  const embedded = findEmbeddedServer(home);
  if (embedded)
    return connect({ address: embedded.address }, 'default', { home, timeoutMs: BRIEF_TIMEOUT_MS });

  throw new LakemapError(
    'invalid',
    'Temporal is not running. Start `lakemap up` for this home, or set TEMPORAL_ADDRESS.',
  );
}

/**
 * Waits for something that needs Temporal. With a full disk the embedded server neither goes on nor
 * fails, so this watches the disk and rejects when it is full.
 */
export async function unlessDiskFills<Result>(
  { home }: TemporalService,
  work: Promise<Result>,
): Promise<Result> {
  if (home === undefined) return work;

  const over = new AbortController();

  try {
    return await Promise.race([work, watchDiskSpace(home, over.signal)]);
  } catch (error) {
    // The server's own error would not say that the disk is full.
    await requireDiskSpace(home);

    throw error;
  } finally {
    over.abort();
  }
}

function connectExternal(
  address: string,
  env: Environment,
  timeoutMs: number,
): Promise<TemporalService> {
  return connect(endpointAt(address, env), env.TEMPORAL_NAMESPACE || 'default', { timeoutMs });
}

/** grpc-js follows https_proxy and http_proxy even to loopback. */
function routeTo({ address }: TemporalEndpoint): ConnectionOptions['channelArgs'] {
  return isLoopback(address.replace(/:\d+$/, '')) ? { 'grpc.enable_http_proxy': 0 } : {};
}

async function connect(
  endpoint: TemporalEndpoint,
  namespace: string,
  {
    embedded,
    home,
    timeoutMs = CONNECT_TIMEOUT_MS,
  }: { embedded?: EmbeddedServer; home?: string; timeoutMs?: number } = {},
): Promise<TemporalService> {
  let connection: Connection | undefined;

  try {
    connection = await Connection.connect({
      ...endpoint,
      connectTimeout: timeoutMs,
      channelArgs: routeTo(endpoint),
    });
    await connection.workflowService.describeNamespace({ namespace });
  } catch (error) {
    await connection?.close();

    throw new LakemapError(
      'invalid',
      codeOf(error) === NOT_FOUND
        ? `Temporal at ${endpoint.address} has no namespace ${namespace}. Create it, or correct TEMPORAL_NAMESPACE.`
        : `Cannot connect to Temporal at ${endpoint.address} (${messageOf(error)}). Check TEMPORAL_ADDRESS, TEMPORAL_API_KEY and TEMPORAL_TLS_*.`,
    );
  }

  return {
    client: new Client({ connection, namespace }),
    endpoint,
    namespace,
    uiUrl: embedded?.uiUrl,
    home,

    async close() {
      await connection.close();
      await embedded?.leave();
    },
  };
}
