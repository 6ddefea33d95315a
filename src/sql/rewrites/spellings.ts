import { sql, type Term, TermReader } from '../terms.js';
import type { Token } from '../tokens.js';
import { variableIn } from '../variable-names.js';

const BEFORE_CONSTANT = /^(LIMIT|OFFSET|OF|INTERVAL)$/;

/** Simplifies syntax that can appear anywhere: parameters, `==`, `t@v1`, fractions. */
export function normaliseSpellings(terms: Term[]): Term[] {
  const reader = new TermReader(terms);
  const plain: Term[] = [];

  for (let term = reader.peek(); term; term = reader.peek()) {
    reader.at += 1;

    const replacement = plainForm(term, reader);

    if (replacement === undefined) plain.push(term);
    else
      plain.push(
        ...replacement.map((each, index) => (index === 0 ? { ...each, space: term.space } : each)),
      );
  }

  return plain;
}

/** The replacement for a term, if it needs one. It consumes any following terms that it replaces. */
function plainForm(term: Term, reader: TermReader): Term[] | undefined {
  if (term.kind === 'group') return [{ ...term, terms: normaliseSpellings(term.terms) }];

  if (term.kind === 'name' && variableIn(term.text) !== undefined)
    return BEFORE_CONSTANT.test(reader.peek(-2)?.key ?? '') ? sql`0` : undefined;

  const next = reader.peek();
  const adjacent = next?.space === '' && next.kind !== 'group' ? next : undefined;

  const instead = (replacement: Term[]): Term[] => {
    reader.at += 1;

    return replacement;
  };

  switch (term.key) {
    case '=':
      return adjacent?.key === '=' ? instead([term]) : undefined;
    case '@':
      return term.space === '' && /^(v?\d+|\?)$/i.test(adjacent?.text ?? '')
        ? instead([])
        : undefined;
    case ':':
      return adjacent?.kind === 'word' && isParameter(term, reader.peek(-2))
        ? instead(sql`0`)
        : undefined;
    case '?':
      return adjacent?.key === ':' ? undefined : sql`0`;
    case '!':
      return adjacent && /^[=<>~]$/.test(adjacent.key)
        ? undefined
        : [{ ...term, kind: 'word', key: 'NOT', text: ' NOT ' }];
    case '.':
      return adjacent?.kind === 'number' && !endsName(term, reader.peek(-2))
        ? instead(sql`0`)
        : undefined;
    case 'TIMESTAMP_NTZ':
    case 'TIMESTAMP_LTZ':
      return next?.kind === 'string' ? sql`TIMESTAMP` : undefined;
    default:
      // A fraction's value does not matter, and the parser knows few of the ways to write one.
      return term.kind === 'number' && /\D/.test(term.text) ? sql`0` : undefined;
  }
}

/** After a column, a colon starts a JSON path or a cast instead. */
function isParameter(colon: Token, previous: Term | undefined): boolean {
  return BEFORE_CONSTANT.test(previous?.key ?? '') && colon.space !== '';
}

function endsName(dot: Token, previous: Term | undefined): boolean {
  return dot.space === '' && previous !== undefined && previous.kind !== 'symbol';
}
