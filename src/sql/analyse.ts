// The entry point of SQL analysis. It runs in the worker thread: call it through `analyser.ts`.
import { plainest } from '../model/treatments.js';
import {
  type ExpressionNames,
  type SqlDialect,
  SqlError,
  type SqlRequest,
  type StatementLineage,
} from './lineage.js';
import { notebookScript } from './notebooks.js';
import { parseQuery } from './parser/parse-query.js';
import { withFinalNames } from './resolver/final-names.js';
import { ScriptResolver } from './resolver/script-resolver.js';
import { rewriteForParser } from './rewrites/queries.js';
import { parenthesiseBranches } from './rewrites/set-operations.js';
import { normaliseSpellings } from './rewrites/spellings.js';
import { resolveVariables, type Variables, withValues } from './rewrites/variables.js';
import { toStatements } from './statements/split.js';
import type { Statement } from './statements/statement.js';
import { hasKeyword, sql, type Term, toTerms, toText } from './terms.js';
import { tokenise } from './tokens.js';
import type { Query } from './tree.js';

/** Callers ask twice in a row: first to learn the tables, and then again with their columns. */
let lastParsed: { key: string; statements: Statement<Query>[] } | undefined;

export function lineageOf(request: SqlRequest): StatementLineage[] {
  const { sql: text, dialect = 'databricks', variables = new Map() } = request;
  const key = `${dialect} ${JSON.stringify([...variables])} ${text}`;

  if (lastParsed?.key !== key)
    lastParsed = { key, statements: parseScript(text, dialect, variables) };

  const { statements } = lastParsed;
  const resolver = new ScriptResolver(
    request,
    statements.some(({ isPipeline }) => isPipeline),
  );

  return withFinalNames(statements.map((statement) => resolver.resolve(statement)));
}

export function namesIn(expression: string): ExpressionNames {
  const query = toQuery(sql`SELECT ${termsOf(expression, 'databricks')}`, 'databricks');

  const [item, another] = query.kind === 'select' && query.from.length === 0 ? query.items : [];
  if (item === undefined || another) throw new SqlError('syntax', 'It is not one expression.');

  if ('star' in item) return { references: [], measures: [], star: item.star };

  const { references, measures, subqueries, tests, treatments } = item.value;

  return {
    references,
    measures,
    hasSubquery: subqueries.length + tests.length > 0,
    treatment: plainest(references.map((path) => treatments?.get(path))),
  };
}

function parseScript(text: string, dialect: SqlDialect, variables: Variables): Statement<Query>[] {
  const script = withValues(notebookScript(text).sql, variables);

  return toStatements(termsOf(script, dialect, variables)).map((statement) => ({
    ...statement,
    feeds: statement.feeds.map((feed) => ({
      ...feed,
      query: toQuery(feed.query, dialect),
      isSampled: hasKeyword(feed.query, 'TABLESAMPLE'),
    })),
  }));
}

function termsOf(text: string, dialect: SqlDialect, variables: Variables = new Map()): Term[] {
  return normaliseSpellings(resolveVariables(toTerms(tokenise(text, dialect)), variables));
}

function toQuery(terms: Term[], dialect: SqlDialect): Query {
  const isDatabricks = dialect === 'databricks' || dialect === 'spark';

  return parseQuery(
    toText(parenthesiseBranches(isDatabricks ? rewriteForParser(terms) : terms)),
    dialect,
  );
}
