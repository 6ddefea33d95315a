import { raw } from 'sql-template-tag';
import { collect } from '../../../model/collections.js';
import { isKind, LakemapError } from '../../../model/errors.js';
import { backtick, HIVE_METASTORE, hasSparkVariable } from '../../../model/names.js';
import { sortedUnique } from '../../../text/phrases.js';
import { KeepsFailing, runWithControl } from '../statement-faults.js';
import type { Row } from '../system-tables.js';
import type { WarehouseConnection } from '../warehouse/connection.js';

type Connection = Pick<WarehouseConnection, 'query' | 'isolateFailure' | 'close'>;

/** A row's values by position, because the columns' names differ between runtimes. */
export type Cells = string[];

/** How many statements one read has open at a time. */
export const STATEMENTS_AT_ONCE = 4;

const WHO_AM_I = 'SELECT current_user() AS principal';
const ASK_METASTORE = `SHOW SCHEMAS IN ${HIVE_METASTORE} LIKE 'default'`;

const SWITCHED_OFF = /UC_HIVE_METASTORE_DISABLED/;

/** Whether an error is about the object that was asked for, so that the others can still be read. */
export function isRefusal(error: unknown): error is LakemapError {
  return isKind(error, 'denied', 'missing', 'too-large');
}

/** A failing metastore or gateway is no fault of one table, so it fails the whole schema. */
export function isTableRefusal(error: unknown): error is LakemapError {
  return isRefusal(error) && !(error instanceof KeepsFailing);
}

/** Every statement that lakemap sends to a Hive metastore. */
export class HiveStatements {
  readonly #connection: Connection;
  #first: Promise<unknown> | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async principal(): Promise<string | null> {
    return (await this.#run(WHO_AM_I))[0]?.[0] || null;
  }

  /** Undefined if the workspace has no Hive metastore, or has turned legacy access off. */
  async schemas(): Promise<string[] | undefined> {
    const text = `SHOW SCHEMAS IN ${HIVE_METASTORE}`;

    const rows = await this.#ask(WHO_AM_I, () =>
      this.#run(text).catch((error: unknown) => {
        const isOff = error instanceof LakemapError && SWITCHED_OFF.test(error.message);
        if (isOff || isKind(error, 'missing')) return undefined;

        throw error;
      }),
    );

    return rows && sortedUnique(rows.map(([name = '']) => unquoted(name)));
  }

  /** TABLES includes views. Temporary views are left out, since they belong to no schema. */
  async names(kind: 'TABLES' | 'VIEWS', schema: string): Promise<string[]> {
    const rows = await this.#about(`SHOW ${kind} IN ${pathOf(schema)}`);

    return sortedUnique(
      rows.flatMap(([, name, isTemporary]) => (name && isTemporary !== 'true' ? name : [])),
    );
  }

  describeSchema(schema: string): Promise<Cells[]> {
    return this.#about(`DESCRIBE SCHEMA EXTENDED ${pathOf(schema)}`);
  }

  describeTable(schema: string, table: string): Promise<Cells[]> {
    return this.#about(`DESCRIBE EXTENDED ${pathOf(schema, table)}`);
  }

  describeColumn(schema: string, table: string, column: string): Promise<Cells[]> {
    return this.#about(`DESCRIBE EXTENDED ${pathOf(schema, table)} ${backtick(column)}`);
  }

  async createStatement(schema: string, table: string): Promise<string | null> {
    return (await this.#about(`SHOW CREATE TABLE ${pathOf(schema, table)}`))[0]?.[0] || null;
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  async #about(text: string): Promise<Cells[]> {
    if (hasSparkVariable(text))
      throw new LakemapError('missing', 'A name cannot be quoted safely.');

    return this.#ask(ASK_METASTORE, () => this.#run(text));
  }

  async #ask<Result>(control: string, attempt: () => Promise<Result>): Promise<Result> {
    try {
      return await runWithControl(attempt, () => this.#run(control));
    } catch (error) {
      throw await this.#connection.isolateFailure(error);
    }
  }

  /** The first statement opens the session, so it runs alone. */
  async #run(text: string): Promise<Cells[]> {
    const send = (): Promise<Row[][]> => collect(this.#connection.query(raw(text)));

    const reply = this.#first ? this.#first.then(send) : send();
    this.#first ??= reply.catch(() => {});

    return (await reply).flat().map((row) => Object.values(row).map((cell) => String(cell ?? '')));
  }
}

/** Some replies put backticks around a name that needs them, and others never do. */
export function unquoted(name: string): string {
  return /^`(?:[^`]|``)+`$/.test(name) ? name.slice(1, -1).replaceAll('``', '`') : name;
}

function pathOf(...parts: string[]): string {
  return [HIVE_METASTORE, ...parts.map(backtick)].join('.');
}
