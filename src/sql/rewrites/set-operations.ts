import { findKeyword, sql, startsQuery, type Term } from '../terms.js';

const SET_OPERATORS = ['UNION', 'INTERSECT', 'EXCEPT', 'MINUS'];

/**
 * In `… WHERE a > (SELECT …) UNION SELECT …`, the parser attaches the union to the subquery. This
 * prevents that, by putting parentheses around any branch that ends in a subquery.
 */
export function parenthesiseBranches(query: Term[]): Term[] {
  const terms = query.map((term) =>
    term.kind === 'group' ? { ...term, terms: parenthesiseBranches(term.terms) } : term,
  );
  if (!terms.some(({ key }) => SET_OPERATORS.includes(key))) return terms;

  const closed: Term[][] = [];

  let copied = 0;
  let start = findKeyword(terms, ['SELECT']);

  while (start < terms.length) {
    const end = findOperator(terms, start);
    const last = terms[end - 1];

    if (end < terms.length && last?.kind === 'group' && startsQuery(last)) {
      closed.push(terms.slice(copied, start), sql`(${terms.slice(start, end)})`);
      copied = end;
    }

    start = findKeyword(terms, ['SELECT'], end);
  }

  return [...closed, terms.slice(copied)].flat();
}

/** Skips an EXCEPT that follows a `*`, which lists columns and is not a set operator. */
function findOperator(terms: Term[], from: number): number {
  let at = findKeyword(terms, SET_OPERATORS, from);
  while (at < terms.length && terms[at - 1]?.key === '*')
    at = findKeyword(terms, SET_OPERATORS, at + 1);

  return at;
}
