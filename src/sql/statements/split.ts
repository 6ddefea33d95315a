import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import {
  findKeyword,
  QUERY_STARTS,
  splitAt,
  sql,
  startsQuery,
  type Term,
  TermReader,
} from '../terms.js';
import { refuseVariables } from '../variable-names.js';
import { readChanges } from './changes.js';
import { readCreate } from './create.js';
import { readDelete, readMerge, readUpdate } from './edits.js';
import { readCopy, readInsert, readInserts, readLoad, readRestore } from './loads.js';
import { isCommand, readCommand, readControlFlow } from './scripting.js';
import type { Statement } from './statement.js';

// The parser rejects many ordinary Databricks statement headers, and accepts text that is not SQL.
// So each statement's outline is read by hand here, and the parser is given only its queries.

const READERS = new Map<string, (reader: TermReader) => Statement>([
  ['INSERT', readInsert],
  ['CREATE', readCreate],
  ['REPLACE', readCreate],
  ['MERGE', readMerge],
  ['UPDATE', readUpdate],
  ['DELETE', readDelete],
  ['APPLY', readChanges],
  ['AUTO', readChanges],
  ['COPY', readCopy],
  ['LOAD', readLoad],
  ['RESTORE', readRestore],
  ['USE', readUse],
  ['TRUNCATE', readAlteration],
  ['ALTER', readAlteration],
  ['DROP', readAlteration],
]);

/** Whether a statement can start with this keyword or symbol. */
export function isVerb(key: string): boolean {
  return READERS.has(key) || isCommand(key) || [...QUERY_STARTS, '('].includes(key);
}

export function toStatements(script: Term[]): Statement[] {
  return splitAt(';', script)
    .map(readControlFlow)
    .flatMap(({ conditions, body }) =>
      body.length > 0 ? [...conditions, ...readFlowOrStatement(body)] : conditions,
    );
}

/** `CREATE FLOW name AS` only names the pipeline statement after it. */
function readFlowOrStatement(terms: Term[]): Statement[] {
  const reader = new TermReader(terms);
  reader.skipAny('CREATE', 'OR', 'REFRESH', 'REPLACE');

  if (reader.at === 0 || !reader.takes('FLOW')) return readStatement(terms);

  return readStatement(terms.slice(findKeyword(terms, ['AS']) + 1)).map((statement) => ({
    ...statement,
    isPipeline: true,
  }));
}

function readStatement(terms: Term[]): Statement[] {
  const [first] = terms;

  if (first?.key === 'WITH' || first?.key === 'FROM') {
    const verb = findVerb(terms);
    if (verb < terms.length) return readPrefixed(terms, verb);
  }

  if (startsQuery(first))
    return [{ operation: 'SELECT', feeds: [{ query: terms, naming: 'name' }] }];

  const read = READERS.get(verbOf(terms));
  if (read) return [read(new TermReader(terms))];

  const command = readCommand(terms);
  if (command) return [command];

  if (first?.kind === 'name') refuseVariables(first.text);

  throw new SqlError('not_sql', 'It does not start as any SQL statement does.');
}

/** Finds an INSERT, MERGE, UPDATE or DELETE. They are not reserved words, so context decides. */
function findVerb(terms: Term[]): number {
  const at = terms.findIndex(({ key }, index) => {
    const next = terms[index + 1]?.key ?? '';

    if (key === 'INSERT' || key === 'MERGE') return ['INTO', 'OVERWRITE', 'WITH'].includes(next);

    return (key === 'UPDATE' || key === 'DELETE') && terms[index - 1]?.kind === 'group';
  });

  return at === -1 || findKeyword(terms, ['SELECT']) < at ? terms.length : at;
}

/** Reads a statement whose verb comes after CTEs, or after Hive's one FROM for several INSERTs. */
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

/** `SET CATALOG x` means `USE CATALOG x`, but `SET catalog = x` is a setting. */
export function verbOf([first, second, third]: { key: string }[]): string {
  const namesCatalog = second?.key === 'CATALOG' && third && !['=', '.'].includes(third.key);

  return first?.key === 'SET' && namesCatalog ? 'USE' : (first?.key ?? '');
}

export function readUse(reader: TermReader): Statement {
  if (!reader.takes('USE')) reader.takes('SET');

  // These words can be names too, as in `USE catalog.sales` and `USE SCHEMA catalog`.
  const hasLevel = (reader.peek(1)?.key ?? '.') !== '.';
  const level =
    hasLevel && ['CATALOG', 'SCHEMA', 'DATABASE', 'NAMESPACE'].find((word) => reader.takes(word));
  const next = reader.peek();
  const [first, second] = next?.kind === 'string' ? [next.text.slice(1, -1)] : reader.name();

  refuseVariables(first ?? '');

  if (level === 'CATALOG')
    return { operation: 'USE', feeds: [], use: { catalog: first, schema: 'default' } };

  return {
    operation: 'USE',
    feeds: [],
    use: second ? { catalog: first, schema: second } : { schema: first },
  };
}

function readAlteration(reader: TermReader): Statement {
  const [operation = ''] = reader.skipAny('TRUNCATE', 'ALTER', 'DROP');

  reader.skipAny('MATERIALIZED', 'STREAMING');
  if (!reader.takes('TABLE') && !reader.takes('VIEW')) return { operation, feeds: [] };

  reader.takes('IF', 'EXISTS');

  const changes = toReference(reader.name());
  const renamesTo = reader.takes('RENAME', 'TO') ? toReference(reader.name()) : undefined;

  return { operation, feeds: [], changes, renamesTo };
}
