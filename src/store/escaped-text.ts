import type {
  CompiledQuery,
  DatabaseConnection,
  Dialect,
  Driver,
  QueryResult,
  TransactionSettings,
} from 'kysely';

// A source can put any character in a name. PostgreSQL refuses a NUL, and neither database gives
// half of a surrogate pair back as it was. So those are stored as a mark and four hex digits. The
// mark is a code point that Unicode reserves for such private use, and is itself escaped.

const MARK = '\uffff';
const UNSTORABLE = /[\0\p{Surrogate}\uffff]/gu;
const ESCAPED = /\uffff([0-9a-f]{4})/g;

/** The same dialect, in which every text reads back exactly as it was written. */
export function withEscapedText(dialect: Dialect): Dialect {
  return {
    createDriver: () => new EscapingDriver(dialect.createDriver()),
    createQueryCompiler: () => dialect.createQueryCompiler(),
    createAdapter: () => dialect.createAdapter(),
    createIntrospector: (db) => dialect.createIntrospector(db),
  };
}

class EscapingDriver implements Driver {
  readonly #driver: Driver;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  init(): Promise<void> {
    return this.#driver.init();
  }

  async acquireConnection(): Promise<EscapingConnection> {
    return new EscapingConnection(await this.#driver.acquireConnection());
  }

  beginTransaction({ inner }: EscapingConnection, settings: TransactionSettings): Promise<void> {
    return this.#driver.beginTransaction(inner, settings);
  }

  commitTransaction({ inner }: EscapingConnection): Promise<void> {
    return this.#driver.commitTransaction(inner);
  }

  rollbackTransaction({ inner }: EscapingConnection): Promise<void> {
    return this.#driver.rollbackTransaction(inner);
  }

  releaseConnection({ inner }: EscapingConnection): Promise<void> {
    return this.#driver.releaseConnection(inner);
  }

  destroy(): Promise<void> {
    return this.#driver.destroy();
  }
}

class EscapingConnection implements DatabaseConnection {
  readonly inner: DatabaseConnection;

  constructor(inner: DatabaseConnection) {
    this.inner = inner;
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    return unescaped(await this.inner.executeQuery<Row>(escaped(query)));
  }

  async *streamQuery<Row>(query: CompiledQuery, size?: number): AsyncGenerator<QueryResult<Row>> {
    for await (const result of this.inner.streamQuery<Row>(escaped(query), size)) {
      yield unescaped(result);
    }
  }
}

function escaped(query: CompiledQuery): CompiledQuery {
  const parameters = query.parameters.map((value) =>
    typeof value === 'string'
      ? value.replace(UNSTORABLE, (unit) => MARK + unit.charCodeAt(0).toString(16).padStart(4, '0'))
      : value,
  );

  return { ...query, parameters };
}

function unescaped<Row>(result: QueryResult<Row>): QueryResult<Row> {
  for (const row of result.rows as Record<string, unknown>[]) {
    for (const column in row) {
      const value = row[column];

      if (typeof value === 'string' && value.includes(MARK)) {
        row[column] = value.replace(ESCAPED, (_, hex) =>
          String.fromCharCode(Number.parseInt(hex, 16)),
        );
      }
    }
  }

  return result;
}
