import { findKeyword, joined, splitAt, sql, startsQuery, type Term, TermReader } from '../terms.js';
import { CLAUSE_WORDS, quoted, withPlainAliases } from './aliases.js';
import { withoutPipes } from './pipes.js';

const BEFORE_RELATION = /^(FROM|JOIN|,)$/;
const BEFORE_QUERY = /^(|UNION|INTERSECT|EXCEPT|MINUS|ALL|DISTINCT|\()$/;
const ORDERINGS = ['ORDER', 'CLUSTER', 'DISTRIBUTE', 'SORT'];

/** Databricks allows these words as column names, but the parser does not. */
const UNRESERVED = 'ORDER GROUP LIMIT OFFSET SET DIV QUALIFY INTERVAL WINDOW'.split(' ');

/** Consumes the syntax after a keyword and returns its replacement, or undefined if it is no match. */
type Rewrite = (reader: TermReader, previous: string) => Term[] | undefined;

const REWRITES = new Map<string, Rewrite>([
  ['STREAM', withoutStream],
  ['TABLE', tableAsQuery],
  ['VALUES', valueRows],
  ['LATERAL', lateralView],
  ['PIVOT', pivot],
  ['UNPIVOT', pivot],
  ['WITH', withoutOptions],
  ['TABLESAMPLE', withoutSample],
  ['WATERMARK', withoutWatermark],
  ...ORDERINGS.map((word): [string, Rewrite] => [word, asOrderBy]),
  ['MAX', withoutRecursionLimit],
]);

/** Rewrites a Databricks query into one with the same lineage that the parser reads correctly. */
export function rewriteForParser(query: Term[]): Term[] {
  const reader = new TermReader(withPlainAliases(withoutPipes(query)));
  const terms: Term[] = [];

  for (let term = reader.peek(); term; term = reader.peek()) {
    const start = reader.at;
    const previous = terms.at(-1)?.key ?? '';

    reader.at += 1;
    const rewrite = previous === '.' ? undefined : REWRITES.get(term.key);
    const replacement = keywordAsColumn(term, reader, previous) ?? rewrite?.(reader, previous);

    if (replacement === undefined) reader.at = start + 1;

    for (const each of replacement ?? [term]) {
      terms.push(each.kind === 'group' ? { ...each, terms: rewriteForParser(each.terms) } : each);
    }
  }

  return withSelectFirst(withWindowsBeforeOrder(terms));
}

/** Databricks also takes a WINDOW clause after ORDER BY, and the parser does not. */
function withWindowsBeforeOrder(terms: Term[]): Term[] {
  const order = findKeyword(terms, ['ORDER']);
  const windows = findKeyword(terms, ['WINDOW', 'SELECT'], order);
  if (terms[windows]?.key !== 'WINDOW' || terms[windows + 2]?.key !== 'AS') return terms;

  const end = findKeyword(terms, ['LIMIT', 'OFFSET'], windows);

  return sql`${terms.slice(0, order)} ${terms.slice(windows, end)} ${terms.slice(order, windows)} ${terms.slice(end)}`;
}

/** `FROM t` alone means `SELECT * FROM t`. */
function withSelectFirst(terms: Term[]): Term[] {
  const isBare = terms[0]?.key === 'FROM' && findKeyword(terms, ['SELECT']) === terms.length;

  return isBare ? sql`SELECT * ${terms}` : terms;
}

function withoutStream(reader: TermReader, previous: string): Term[] | undefined {
  if (!BEFORE_RELATION.test(previous)) return undefined;

  const inside = reader.group();
  if (inside) return startsQuery(inside[0]) ? sql`(${inside})` : sql`${inside}`;

  return isName(reader.peek()) && reader.peek()?.key !== 'FROM' && previous !== ','
    ? []
    : undefined;
}

/** `TABLE t` is a query, and `TABLE(t)` is a function's argument. */
function tableAsQuery(reader: TermReader, previous: string): Term[] | undefined {
  const isArgument = /^(|,|>)$/.test(previous);
  const inside = isArgument ? reader.group() : undefined;

  if (inside) return startsQuery(inside[0]) ? sql`(${inside})` : sql`(SELECT * FROM ${inside})`;
  if (!isName(reader.peek())) return undefined;
  if (previous === ',' || previous === '>')
    return sql`(SELECT * FROM ${reader.until(',', 'PARTITION', 'WITH')})`;

  return BEFORE_QUERY.test(previous) ? sql`SELECT * FROM` : undefined;
}

/** The parser needs a LATERAL VIEW to have both an alias and an AS. */
function lateralView(reader: TermReader): Term[] | undefined {
  if (!reader.takes('VIEW')) return undefined;

  const call = reader.upTo(findKeyword(reader.terms, ['('], reader.at) + 1);
  const alias = isName(reader.peek()) ? reader.upTo(reader.at + 1) : sql`unnamed_view`;

  if (reader.peek()?.key === 'AS') return sql`LATERAL VIEW ${call} ${alias}`;

  return isName(reader.peek())
    ? sql`LATERAL VIEW ${call} ${alias} AS`
    : sql`, LATERAL ${call.slice(-2)} AS ${alias}`;
}

/** The parser needs an AS before each value's alias. */
function pivot(reader: TermReader): Term[] | undefined {
  const keyword = reader.terms.slice(reader.at - 1, reader.at);

  reader.skipAny('INCLUDE', 'EXCLUDE', 'NULLS');

  const body = reader.group();
  const values = body?.at(-1);
  if (!body || values?.kind !== 'group') return undefined;

  return sql`${keyword} (${body.slice(0, -1).map(quotedIfAlias)} (${joined(splitAt(',', values.terms).map(withAs))}))`;
}

/** An aggregate's alias is often its function's name, which the parser mistakes for a keyword. */
function quotedIfAlias(term: Term, index: number, terms: Term[]): Term {
  const isAlias = term.kind === 'word' && terms[index - 1]?.key === 'AS';

  return isAlias ? quoted(term) : term;
}

function keywordAsColumn(term: Term, reader: TermReader, previous: string): Term[] | undefined {
  if (term.kind !== 'word' || !UNRESERVED.includes(term.key)) return undefined;

  const isItem =
    /^(SELECT|DISTINCT|BY|WHERE|AND|OR|ON|,|\.|)$/.test(previous) &&
    /^(FROM|AS|IS|[,=<>]|)$/.test(reader.peek()?.key ?? '');

  // Numbers and strings have an empty key too, so they would pass the test above.
  const isBesideValue = [reader.peek(-2), reader.peek()].some((each) => each?.key === '');

  return isItem && !isBesideValue ? [quoted(term)] : undefined;
}

function withoutRecursionLimit(reader: TermReader): Term[] | undefined {
  if (!reader.takes('RECURSION', 'LEVEL')) return undefined;

  reader.at += 1;

  return [];
}

/** The parser needs parentheses around a row of one value. */
function valueRows(reader: TermReader, previous: string): Term[] | undefined {
  const isBare = (): boolean => /^(number|string)$/.test(reader.peek()?.kind ?? '');
  if (!isBare() || !(BEFORE_RELATION.test(previous) || BEFORE_QUERY.test(previous)))
    return undefined;

  const rows = [sql`(${reader.upTo(reader.at + 1)})`];

  while (reader.peek(1)?.kind !== 'word' && reader.takes(',')) {
    rows.push(sql`(${reader.upTo(reader.at + 1)})`);
  }

  return sql`VALUES ${joined(rows)}`;
}

function withAs(value: Term[]): Term[] {
  const hasBareAlias =
    value.length > 1 && isName(value.at(-1)) && !/^(AS|\.)$/.test(value.at(-2)?.key ?? '');

  return hasBareAlias ? sql`${value.slice(0, -1)} AS ${value.slice(-1)}` : value;
}

function withoutOptions(reader: TermReader): Term[] | undefined {
  return reader.group() && [];
}

function withoutSample(reader: TermReader): Term[] | undefined {
  if (!reader.group()) return undefined;
  if (reader.takes('REPEATABLE')) reader.group();

  return [];
}

function withoutWatermark(reader: TermReader): Term[] | undefined {
  reader.until('DELAY');
  if (!reader.takes('DELAY', 'OF', 'INTERVAL')) return undefined;

  reader.at += 1;
  if (/^(MILLISECOND|SECOND|MINUTE|HOUR|DAY|WEEK)S?$/.test(reader.peek()?.key ?? ''))
    reader.at += 1;

  return [];
}

/** Joins CLUSTER, DISTRIBUTE and SORT BY into one ORDER BY, except in a window, where they stay. */
function asOrderBy(reader: TermReader): Term[] | undefined {
  if (!reader.takes('BY') || findKeyword(reader.terms, ['SELECT', 'FROM']) > reader.at)
    return undefined;

  const before = reader.terms.slice(0, reader.at - 2);
  const clause = before.findLastIndex(({ key }) => key === 'BY' || key === 'SELECT');
  const isOrdered =
    before[clause]?.key === 'BY' && ORDERINGS.includes(before[clause - 1]?.key ?? '');

  return isOrdered ? sql`,` : sql`ORDER BY`;
}

function isName(term: Term | undefined): boolean {
  return term?.kind === 'name' || (term?.kind === 'word' && !CLAUSE_WORDS.includes(term.key));
}
