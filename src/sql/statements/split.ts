import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { findKeyword, splitAt, sql, startsQuery, type Term, TermReader } from '../terms.js';
import { readCreate } from './create.js';
import { readDelete, readMerge, readUpdate } from './edits.js';
import { readCopy, readInsert, readInserts, readLoad } from './loads.js';
import type { Statement } from './statement.js';

// The parser refuses many of Databricks' ordinary headers, and accepts text that is not SQL. So a
// statement's outline is read here, and the parser is given only its queries.

const READERS = new Map<string, (reader: TermReader) => Statement>([
  ['INSERT', readInsert],
  ['CREATE', readCreate],
  ['REPLACE', readCreate],
  ['MERGE', readMerge],
  ['UPDATE', readUpdate],
  ['DELETE', readDelete],
  ['COPY', readCopy],
  ['LOAD', readLoad],
  ['USE', readUse],
  ['TRUNCATE', readChange],
  ['ALTER', readChange],
  ['DROP', readChange],
]);

const WITHOUT_LINEAGE = new Set(
  `ADD ANALYZE APPLY CACHE CALL CLEAR CLOSE COMMENT COMMIT CONVERT DECLARE DENY DESC DESCRIBE END EXECUTE
  EXPLAIN FETCH FSCK GENERATE GET GRANT ITERATE LEAVE LIST MSCK OPEN OPTIMIZE PUT REFRESH REMOVE REORG
  REPAIR RESET RESIGNAL RESTORE REVOKE ROLLBACK SET SHOW SIGNAL START SYNC UNCACHE UNDROP UNSET UNTIL
  VACUUM`.split(/\s+/),
);

export function toStatements(script: Term[]): Statement[] {
  return splitAt(';', script)
    .map(withoutControlFlow)
    .filter((terms) => terms.length > 0)
    .flatMap(readStatement);
}

function readStatement(terms: Term[]): Statement[] {
  const [first] = terms;

  if (first?.key === 'WITH' || first?.key === 'FROM') {
    const verb = findVerb(terms);
    if (verb < terms.length) return readPrefixed(terms, verb);
  }

  if (startsQuery(first))
    return [{ operation: 'SELECT', feeds: [{ query: terms, naming: 'name' }] }];

  const read = READERS.get(first?.key ?? '');
  if (read) return [read(new TermReader(terms))];
  if (WITHOUT_LINEAGE.has(first?.key ?? '')) return [{ operation: first?.key ?? '', feeds: [] }];

  throw new SqlError('not_sql', 'It does not start as any SQL statement does.');
}

/** These words are not reserved, so they count only where a statement could start. */
function findVerb(terms: Term[]): number {
  const at = terms.findIndex(({ key }, index) => {
    const next = terms[index + 1]?.key ?? '';

    if (key === 'INSERT' || key === 'MERGE') return ['INTO', 'OVERWRITE', 'WITH'].includes(next);

    return (key === 'UPDATE' || key === 'DELETE') && terms[index - 1]?.kind === 'group';
  });

  return at === -1 || findKeyword(terms, ['SELECT']) < at ? terms.length : at;
}

/** CTEs, or Hive's one FROM for several INSERTs, stand before the verb. */
function readPrefixed(terms: Term[], verb: number): Statement[] {
  const from = Math.min(findKeyword(terms, ['FROM']), verb);
  const ctes = terms.slice(0, from);
  const body = terms.slice(verb);

  const statements = from < verb ? readInserts(terms.slice(from, verb), body) : readStatement(body);
  if (ctes.length === 0) return statements;

  return statements.map((statement) => ({
    ...statement,
    feeds: statement.feeds.map((feed) => ({
      ...feed,
      query:
        feed.query[0]?.key === 'SELECT'
          ? sql`${ctes} ${feed.query}`
          : sql`${ctes} SELECT * FROM (${feed.query})`,
    })),
  }));
}

/** The statements inside a script's blocks and branches are taken as if each of them ran. */
function withoutControlFlow(terms: Term[]): Term[] {
  const reader = new TermReader(terms);

  for (let start = -1; reader.at > start; ) {
    start = reader.at;

    const isLabelled =
      reader.peek(1)?.key === ':' &&
      /^(BEGIN|LOOP|REPEAT|WHILE|FOR)$/.test(reader.peek(2)?.key ?? '');
    if (isLabelled) reader.at += 2;

    reader.skipAny('BEGIN', 'ATOMIC', 'TRANSACTION', 'ELSE', 'LOOP', 'REPEAT');

    if (reader.skipAny('IF', 'ELSEIF', 'CASE', 'WHEN', 'WHILE', 'FOR').length > 0) {
      reader.until('THEN', 'DO');
      if (reader.skipAny('THEN', 'DO').length === 0) return terms;
    }
  }

  return reader.rest();
}

function readUse(reader: TermReader): Statement {
  reader.takes('USE');

  const [level] = reader.peek(1)
    ? reader.skipAny('CATALOG', 'SCHEMA', 'DATABASE', 'NAMESPACE')
    : [];
  const next = reader.peek();
  const [first, second] = next?.kind === 'string' ? [next.text.slice(1, -1)] : reader.name();

  if (level === 'CATALOG')
    return { operation: 'USE', feeds: [], use: { catalog: first, schema: 'default' } };

  return {
    operation: 'USE',
    feeds: [],
    use: second ? { catalog: first, schema: second } : { schema: first },
  };
}

function readChange(reader: TermReader): Statement {
  const [operation = ''] = reader.skipAny('TRUNCATE', 'ALTER', 'DROP');

  reader.skipAny('MATERIALIZED', 'STREAMING');
  if (!reader.takes('TABLE') && !reader.takes('VIEW')) return { operation, feeds: [] };

  reader.takes('IF', 'EXISTS');

  return { operation, feeds: [], changes: toReference(reader.name()) };
}
