import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { collect } from '../model/collections.js';
import type { ReadWatcher } from '../model/reads.js';
import { HOUR_MS } from '../model/time.js';
import { waitFor } from '../network/waiting.js';
import { DATABRICKS_MACROS } from './databricks-macros.js';
import { literal } from './quoting.js';

type Row = Record<string, unknown>;

const STATEMENT = { ms: 2 * HOUR_MS, subject: 'A query over the export' };

/**
 * Starting an instance takes longer than most of our queries, so idle ones are used again.
 * Each has one user at a time, because the memory limit and the spill folder are its settings.
 */
const idleInstances: DuckDBInstance[] = [];

async function startInstance(): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });

  const connection = await instance.connect();
  await connection.run(`SET GLOBAL TimeZone = 'UTC'; ${DATABRICKS_MACROS}`);
  connection.closeSync();

  return instance;
}

/** One reader's connection to an in-memory DuckDB. It stops when its step is cancelled. */
export class DuckDb {
  readonly #memoryLimit: string;
  /** DuckDB creates it only if it reaches the limit. */
  readonly #spillFolder: string;
  readonly #watcher: ReadWatcher;
  #session: { instance: DuckDBInstance; connection: DuckDBConnection } | undefined;
  /** Queries that failed or were not read to their end. These may still hold memory. */
  #unfinished = 0;

  constructor(memoryLimit: string, stagingFolder: string, watcher: ReadWatcher) {
    this.#memoryLimit = memoryLimit;
    this.#spillFolder = join(stagingFolder, `spill-${randomUUID()}`);
    this.#watcher = watcher;
  }

  async all(text: string): Promise<Row[]> {
    return (await collect(this.stream(text))).flat();
  }

  async *stream(text: string, parameters?: Record<string, string>): AsyncGenerator<Row[]> {
    this.#unfinished += 1;

    const connection = this.#session?.connection ?? (await this.#connect());
    const result = await this.#wait(connection.stream(text, parameters));
    const chunks = result.yieldRowObjectJs();

    for (;;) {
      const next = await this.#wait(chunks.next());
      if (next.done) break;

      yield next.value;
    }

    this.#unfinished -= 1;
  }

  async close(): Promise<void> {
    if (this.#session === undefined) return;

    const { instance, connection } = this.#session;
    this.#session = undefined;

    // DuckDB cannot change a spill folder once it has used it.
    const isReusable = this.#unfinished === 0 && !existsSync(this.#spillFolder);

    // Lowering the limit makes DuckDB give freed memory back, which scoring will need.
    if (isReusable) await connection.run(`SET memory_limit = '10MB'`);
    connection.closeSync();

    if (isReusable) idleInstances.push(instance);
    else instance.closeSync();

    await rm(this.#spillFolder, { recursive: true, force: true });
  }

  async #connect(): Promise<DuckDBConnection> {
    const instance = idleInstances.pop() ?? (await startInstance());
    const connection = await instance.connect();
    this.#session = { instance, connection };

    await connection.run(`
      SET memory_limit = ${literal(this.#memoryLimit)};
      SET temp_directory = ${literal(this.#spillFolder)}`);

    return connection;
  }

  async #wait<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await waitFor(work, this.#watcher, STATEMENT);
    } catch (error) {
      // The query runs on another thread, which must stop before the connection is closed.
      this.#session?.connection.interrupt();
      await work.catch(() => {});

      throw error;
    }
  }
}
