import { randomUUID } from 'node:crypto';
import { once } from 'es-toolkit/function';
import { getOrCreate } from '../../src/model/collections.js';
import { digest } from '../../src/text/digest.js';
import { openDuckDb } from './system-tables.js';

// Planning a query takes DuckDB far longer than running it on a test's few rows, and many tests have
// the same rows in most of their tables. So one DuckDB serves all the tests of a worker. It names
// each table after its content, and remembers each answer.

const sharedDuckDb = once(openDuckDb);
const creations = new Map();
const answers = new Map();

const TABLE_NAME = /\bsys_\w+/g;

/** One test's tables, which its SQL calls `sys_<name>`. */
export class Tables {
  /** By the name that the test uses: the name in DuckDB, and what creates the table there. */
  #tables = new Map();

  /** `selects` has a query for the rows of each table, by its name. */
  load(selects) {
    this.#tables.delete('sys_group_membership');

    for (const [name, select] of selects) {
      const stored = `${name}_${Buffer.from(digest(select), 'base64url').toString('hex')}`;
      const create = () =>
        getOrCreate(creations, stored, () => run(`CREATE TABLE ${stored} AS ${select}`));

      this.#tables.set(name, { stored, create });
    }
  }

  /** Gives `{columns, rows}`, which the caller must not change. */
  async query(text, parameters = undefined) {
    for (const name of namesIn(text)) await this.#tables.get(name)?.create();

    const sql = this.#withStoredNames(text);

    // A query that reads no table can give something new each time, as `uuid()` does.
    if (sql === text) return run(sql, parameters);

    return getOrCreate(answers, digest(JSON.stringify([sql, parameters])), () =>
      run(sql, parameters),
    );
  }

  /** Runs statements that change tables, on copies that no other test sees. */
  async alter(text) {
    for (const name of namesIn(text)) {
      const shared = this.#tables.get(name);
      const stored = `${name}_${randomUUID().replaceAll('-', '')}`;

      await shared?.create();
      if (shared) await run(`CREATE TABLE ${stored} AS FROM ${shared.stored}`);

      this.#tables.set(name, { stored, create() {} });
    }

    await run(this.#withStoredNames(text));
  }

  #withStoredNames(text) {
    return text.replace(TABLE_NAME, (name) => this.#tables.get(name)?.stored ?? name);
  }
}

function namesIn(text) {
  return new Set(text.match(TABLE_NAME));
}

async function run(sql, parameters) {
  const connection = await (await sharedDuckDb()).instance.connect();

  try {
    const result = await connection.runAndReadAll(sql, parameters);
    const types = result.columnTypes().map(String);

    return {
      columns: result.columnNames().map((name, index) => ({ name, type: types[index] })),
      rows: result.getRowsJS(),
    };
  } finally {
    connection.closeSync();
  }
}
