// Databricks takes nearly any word as an alias, with or without AS. The parser is stricter.

import { backtick } from '../../model/names.js';
import { joined, splitAt, sql, type Term } from '../terms.js';
import type { Token } from '../tokens.js';

export const CLAUSE_WORDS =
  `AS WHERE GROUP HAVING QUALIFY WINDOW ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET LATERAL
  PIVOT UNPIVOT UNION INTERSECT EXCEPT MINUS JOIN INNER LEFT RIGHT FULL CROSS NATURAL SEMI ANTI ON USING
  SELECT`.split(/\s+/);

const ENDS_FROM = /^(SELECT|WHERE|BY|HAVING|QUALIFY|WINDOW|LATERAL)$/;
const REFUSED_AS_OUTPUT = /^(ALTER|CREATE|DELETE|DIV|DROP|FETCH|INSERT|LIMIT|OFFSET|PERCENT|SET)$/;

/** Words that an operand follows, and words that end an expression of their own accord. */
const OPERATORS =
  /^(AND|OR|NOT|IS|IN|I?LIKE|RLIKE|REGEXP|DIV|FROM|AS|OVER|COLLATE|ESCAPE|INTERVAL|DISTINCT|TO)$/;
const ENDINGS = /^(END|NULL|NULLS|(YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|(MILLI|MICRO)?SECOND)S?)$/;

export function quoted(word: Token): Token {
  return { ...word, kind: 'name', key: '', text: backtick(word.text) };
}

/** Quotes the aliases that could be taken for keywords, and gives an AS to those in rows and structs. */
export function withPlainAliases(terms: Term[]): Term[] {
  const tableAliases = findTableAliases(terms);
  let isInRows = false;

  return terms.map((term, at) => {
    const previous = terms[at - 1]?.key;
    isInRows = previous === 'VALUES' || (isInRows && (term.key === ',' || previous === ','));

    if (term.kind === 'group' && (isInRows || previous === 'STRUCT'))
      return { ...term, terms: joined(splitAt(',', term.terms).map(withAs)) };

    if (term.kind !== 'word') return term;

    const next = terms[at + 1];
    const isQualifier =
      previous !== '.' && next?.key === '.' && next.space === '' && terms[at + 3]?.key !== '.';
    const isOutput = REFUSED_AS_OUTPUT.test(term.key) && /^(FROM|,)$/.test(next?.key ?? '');

    return tableAliases.has(at) || isQualifier || isOutput ? quoted(term) : term;
  });
}

function findTableAliases(terms: Term[]): Set<number> {
  const aliases = new Set<number>();
  let isInFrom = false;

  for (const [at, { key }] of terms.entries()) {
    const startsFrom = key === 'FROM' && terms[at - 1]?.key !== 'DISTINCT';
    isInFrom = startsFrom || (isInFrom && !ENDS_FROM.test(key));

    if (!startsFrom && key !== 'JOIN' && !(isInFrom && key === ',')) continue;

    let end = at + 2;
    while (terms[end]?.key === '.') end += 2;
    if (terms[end]?.kind === 'group') end += 1;

    if (terms[end]?.key === 'AS') aliases.add(end + 1);
    else if (isBareAlias(terms[end]?.key ?? '', terms[end + 1]?.key)) aliases.add(end);
  }

  return aliases;
}

function isBareAlias(word: string, next: string | undefined): boolean {
  const endsRelation =
    next === undefined || next === ',' || (next !== 'AS' && CLAUSE_WORDS.includes(next));

  // Without a BY, these two start no clause.
  return endsRelation && (word === 'ORDER' || word === 'GROUP' || !CLAUSE_WORDS.includes(word));
}

function withAs(entry: Term[]): Term[] {
  const [before, last] = [entry.at(-2), entry.at(-1)];
  if (!before || (last?.kind !== 'word' && last?.kind !== 'name')) return entry;

  const followsValue = before.kind === 'symbol' ? before.key === ']' : !OPERATORS.test(before.key);
  const isEnding =
    ENDINGS.test(last.key) &&
    entry.some(({ key }) => /^(CASE|IS|INTERVAL|IGNORE|RESPECT)$/.test(key));

  return followsValue && !isEnding ? sql`${entry.slice(0, -1)} AS ${[last]}` : entry;
}
