import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Environment } from '../config/environment.js';
import { makePrivate, PRIVATE_FILE } from '../files/private-files.js';
import { LakemapError, messageOf } from '../model/errors.js';
import { isListening, LOOPBACK } from './ports.js';
import { isRunning, isRunningWith } from './processes.js';

const serverRecord = z.object({
  pid: z.int(),
  port: z.int(),
  uiPort: z.int(),
  hasUi: z.boolean().default(true),
});

export type ServerRecord = z.output<typeof serverRecord>;

export type DevServerSettings = Omit<ServerRecord, 'pid'>;

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 25;

/** Only newer releases of the CLI know this flag, and older ones reject it. */
const NO_NEWS_FLAG = '--ui-disable-news-fetch';

/** Controls the Temporal CLI's development server for one folder, whichever process started it. */
export class DevServer {
  readonly #database: string;
  readonly #recordFile: string;
  readonly #logFile: string;

  constructor(folder: string) {
    this.#database = join(folder, 'temporal.db');
    this.#recordFile = join(folder, 'server.json');
    this.#logFile = join(folder, 'server.log');
  }

  /** How the server was last started, whether or not it is still running. */
  lastStart(): ServerRecord | undefined {
    try {
      return serverRecord.parse(JSON.parse(readFileSync(this.#recordFile, 'utf8')));
    } catch {
      return undefined;
    }
  }

  /** Checks only the process id, which is cheap enough to do every second on any system. */
  seemsAlive(): boolean {
    const record = this.lastStart();

    return record !== undefined && isRunning(record.pid);
  }

  running(): ServerRecord | undefined {
    const record = this.lastStart();

    return record && isRunningWith(record.pid, this.#database) ? record : undefined;
  }

  async start(
    binary: string,
    settings: DevServerSettings,
    env: Environment,
  ): Promise<ServerRecord> {
    const args = [
      ...['server', 'start-dev', '--ip', LOOPBACK, '--db-filename', this.#database],
      ...['--port', String(settings.port)],
      ...(settings.hasUi ? ['--ui-port', String(settings.uiPort)] : ['--headless']),
      // The HTTP API's port cannot be turned off, and any web page could start a workflow on it.
      ...['--dynamic-config-value', 'frontend.httpAllowedHosts=[]'],
      ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
      ...((await helpOf(binary)).includes(NO_NEWS_FLAG) ? [NO_NEWS_FLAG] : []),
    ];

    const log = openSync(this.#logFile, 'w', PRIVATE_FILE);

    // Detached, so that Ctrl-C stops only lakemap, which needs the server to cancel its run.
    const child = spawn(binary, args, {
      detached: true,
      windowsHide: true,
      stdio: ['ignore', log, log],
      env: {
        PATH: env.PATH,
        HOME: env.HOME,
        SystemRoot: env.SystemRoot,
        TEMPORAL_VERSION_CHECK_DISABLED: '1',
      },
    });

    closeSync(log);
    child.unref();
    await once(child, 'spawn');

    // Record it before it is ready, so that it can be found if this process is killed meanwhile.
    const record = { ...settings, pid: child.pid ?? 0 };
    writeFileSync(this.#recordFile, JSON.stringify(record), { mode: PRIVATE_FILE });

    return record;
  }

  async untilReady({ pid, port }: ServerRecord, timeoutMs = START_TIMEOUT_MS): Promise<boolean> {
    const deadline = Date.now() + timeoutMs;

    while (!(await isListening(port))) {
      if (!isRunning(pid) || Date.now() > deadline) return false;
      await sleep(POLL_INTERVAL_MS);
    }

    return true;
  }

  /** The server makes its database world-readable, and the folder itself may not be private. */
  makeFilesPrivate(): void {
    for (const path of [this.#database, this.#recordFile, this.#logFile]) makePrivate(path);
  }

  startFailure(): LakemapError {
    const lastLine = readFileSync(this.#logFile, 'utf8').trim().split('\n').at(-1);

    return new LakemapError(
      'invalid',
      `The embedded Temporal server did not start (${lastLine || 'it said nothing'}). Its log is ${this.#logFile}. If ${this.#database} is damaged, delete it: that loses schedules, and no harvested data.`,
    );
  }

  /** All that it has accepted is in its database. If asked to stop, it would first wait a second for its own polls. */
  async stop(): Promise<void> {
    const record = this.running();
    if (record === undefined) return;

    process.kill(record.pid, 'SIGKILL');

    // A killed process can look gone while its last thread still holds the port, which a restart needs.
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    while ((isRunning(record.pid) || (await isListening(record.port))) && Date.now() < deadline)
      await sleep(POLL_INTERVAL_MS);
  }
}

async function helpOf(binary: string): Promise<string> {
  try {
    return (
      await promisify(execFile)(binary, ['server', 'start-dev', '--help'], { windowsHide: true })
    ).stdout;
  } catch (error) {
    throw new LakemapError(
      'invalid',
      `${binary} does not run as the Temporal CLI (${messageOf(error).split('\n')[0]}). Replace it, or name another in LAKEMAP_TEMPORAL_CLI.`,
    );
  }
}
