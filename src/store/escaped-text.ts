import type { CompiledQuery, DatabaseConnection, QueryResult } from 'kysely';

// A source can put any character in a name. PostgreSQL refuses a NUL, and neither database gives
// half of a surrogate pair back as it was. So those are stored as a mark and four hex digits. The
// mark is a code point that Unicode reserves for such private use, and is itself escaped.

const MARK = '\uffff';
const UNSTORABLE = /[\0\p{Surrogate}\uffff]/gu;
/** Far quicker than the exact pattern, since it need not pair surrogates. */
const MAY_BE_UNSTORABLE = /[\0\ud800-\udfff\uffff]/;
const ESCAPED = /\uffff([0-9a-f]{4})/g;

/**
 * Makes every text on a new connection read back exactly as it was written. A Kysely plugin could not
 * do this, since it never sees the parameters of a query that is already compiled.
 */
export async function escapeText(connection: DatabaseConnection): Promise<void> {
  const execute = connection.executeQuery.bind(connection);
  const stream = connection.streamQuery.bind(connection);

  connection.executeQuery = async <Row>(query: CompiledQuery) =>
    unescaped(await execute<Row>(escaped(query)));

  connection.streamQuery = async function* <Row>(query: CompiledQuery, size?: number) {
    for await (const result of stream<Row>(escaped(query), size)) yield unescaped(result);
  };
}

function escaped(query: CompiledQuery): CompiledQuery {
  const parameters = query.parameters.map((value) =>
    typeof value === 'string' && MAY_BE_UNSTORABLE.test(value)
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
