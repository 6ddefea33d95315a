import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../config/environment.js';
import type { AppSettings } from '../config/top-level-keys.js';
import { requireDiskSpace } from '../files/disk.js';
import { isShared, type Lock, lockShared, withExclusiveLock } from '../files/file-locks.js';
import { PRIVATE_FOLDER } from '../files/private-files.js';
import { messageOf } from '../model/errors.js';
import { findTemporalBinary } from './binary.js';
import { DevServer, type DevServerSettings, type ServerRecord } from './dev-server.js';
import { FIRST_EPHEMERAL_PORT, freePort, LOOPBACK } from './ports.js';

export interface EmbeddedOptions {
  home: string;
  env: Environment;
  /** Use ports 7233 and 8233 if they are free, since people will open this server. */
  prefersUsualPorts?: boolean;
  /** Restart a server that has no UI, unless another process is keeping the UI off. */
  wantsUi?: boolean;
  announce(message: string): void;
}

export interface EmbeddedServer {
  address: string;
  /** Undefined while the UI is off. */
  uiUrl: string | undefined;
  /** Stops the server too, unless another process is using it. */
  leave(): Promise<void>;
}

const USUAL_PORTS = { port: 7233, uiPort: 8233 };
const WATCH_INTERVAL_MS = 1000;

/** Long enough for a server to finish starting after the process that started it was killed. */
const ADOPTION_TIMEOUT_MS = 15_000;

/** A home folder's server, and the file locks through which processes share it. */
interface ServerFolder {
  server: DevServer;
  /** Held exclusively while starting or stopping the server. */
  changeLock: string;
  /** Held, shared, by every process that uses the server. */
  usersLock: string;
  /** Held, shared, by every process that needs the UI to stay off. */
  noUiLock: string;
}

/** Joins the home folder's server, starting it if necessary, and restarts it if it dies. */
export async function joinEmbeddedServer(options: EmbeddedOptions): Promise<EmbeddedServer> {
  const folder = openFolder(options.home);
  const { server, changeLock, usersLock, noUiLock } = folder;

  const { record, membership } = await withExclusiveLock(changeLock, async () => ({
    record: await adoptOrStart(folder, options),
    membership: lockShared(usersLock),
  }));

  // Clients reconnect by themselves, provided that the server comes back on the same ports.
  const restart = (): Promise<void> =>
    withExclusiveLock(changeLock, async () => {
      if (server.running()) return;

      const { hasUi } = server.lastStart() ?? record;

      options.announce('The embedded Temporal server has stopped. Starting it again.');
      await start(server, { ...record, hasUi: hasUi && !isShared(noUiLock) }, options);
    }).catch((error) => options.announce(messageOf(error)));

  let restarting: Promise<void> | undefined;

  const watch = setInterval(() => {
    if (server.seemsAlive()) return;

    restarting ??= restart().finally(() => {
      restarting = undefined;
    });
  }, WATCH_INTERVAL_MS);

  return {
    ...addressesOf(record),

    async leave() {
      clearInterval(watch);
      await restarting;

      await withExclusiveLock(changeLock, async () => {
        membership.release();
        if (!isShared(usersLock)) await server.stop();
      });
    },
  };
}

/** Temporal's UI has no password, so it would bypass an access token or a read-only app. */
export function needsUiOff(app: Pick<AppSettings, 'read_only'>, env: Environment): boolean {
  return !env.TEMPORAL_ADDRESS && (app.read_only || Boolean(env.LAKEMAP_ACCESS_TOKEN));
}

/**
 * Keeps the server's UI off until the lock is released, whichever process starts the server. A
 * server that has a UI is stopped now, and the processes that use it restart it without one.
 */
export function keepUiOff(home: string): Promise<Lock> {
  const { server, changeLock, noUiLock } = openFolder(home);

  return withExclusiveLock(changeLock, async () => {
    if (server.running()?.hasUi) await server.stop();

    return lockShared(noUiLock);
  });
}

/** The home folder's server, if it is running. */
export function findEmbeddedServer(home: string): Omit<EmbeddedServer, 'leave'> | undefined {
  const folder = join(home, 'temporal');
  const record = existsSync(folder) ? new DevServer(realpathSync(folder)).running() : undefined;

  return record && addressesOf(record);
}

/** Whether the home folder has had a server, which is not running now. */
export function hasStoppedEmbeddedServer(home: string): boolean {
  return (
    new DevServer(join(home, 'temporal')).lastStart() !== undefined && !findEmbeddedServer(home)
  );
}

function openFolder(home: string): ServerFolder {
  mkdirSync(join(home, 'temporal'), { recursive: true, mode: PRIVATE_FOLDER });

  const folder = realpathSync(join(home, 'temporal'));

  return {
    server: new DevServer(folder),
    changeLock: join(folder, 'change.lock'),
    usersLock: join(folder, 'users.lock'),
    noUiLock: join(folder, 'no-ui.lock'),
  };
}

function addressesOf({ port, uiPort, hasUi }: DevServerSettings): Omit<EmbeddedServer, 'leave'> {
  return {
    address: `${LOOPBACK}:${port}`,
    uiUrl: hasUi ? `http://${LOOPBACK}:${uiPort}` : undefined,
  };
}

async function adoptOrStart(
  { server, usersLock, noUiLock }: ServerFolder,
  options: EmbeddedOptions,
): Promise<ServerRecord> {
  const { env, wantsUi, prefersUsualPorts } = options;
  const hasUi = (wantsUi ?? !env.LAKEMAP_ACCESS_TOKEN) && !isShared(noUiLock);

  const running = server.running();
  const lacksUi = wantsUi && hasUi && !running?.hasUi;

  if (running && !lacksUi && (await server.untilReady(running, ADOPTION_TIMEOUT_MS))) {
    server.makeFilesPrivate();

    return running;
  }

  await server.stop();

  // If other processes are still using the stopped server, they expect it on its old ports.
  const isInUse = isShared(usersLock);
  const usual = prefersUsualPorts && !isInUse ? USUAL_PORTS : undefined;
  const last = server.lastStart();
  const isKept = last && (isInUse || Math.max(last.port, last.uiPort) < FIRST_EPHEMERAL_PORT);
  const kept = isKept ? last : undefined;

  // Nothing listens on the first port yet, so an open search for the second could find it again.
  const port = await freePort(usual?.port, kept?.port);
  const uiPort = await freePort(usual?.uiPort, kept?.uiPort, port - 1);

  return start(server, { port, uiPort, hasUi }, options);
}

async function start(
  server: DevServer,
  settings: DevServerSettings,
  { home, env, announce }: EmbeddedOptions,
): Promise<ServerRecord> {
  await requireDiskSpace(home);

  const record = await server.start(await findTemporalBinary(env, announce), settings, env);
  const isReady = await server.untilReady(record);

  server.makeFilesPrivate();
  if (isReady) return record;

  await server.stop();

  throw server.startFailure();
}
