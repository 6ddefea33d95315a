import { sql, type Term, TermReader, toTerms } from '../terms.js';
import { type Token, tokenise, unquoted } from '../tokens.js';

/** Simplifies syntax that can appear anywhere: parameters, `IDENTIFIER('t')`, `t@v1`, fractions. */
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

  const next = reader.peek();
  const adjacent = next?.space === '' && next.kind !== 'group' ? next : undefined;

  const instead = (replacement: Term[]): Term[] => {
    reader.at += 1;

    return replacement;
  };

  switch (term.key) {
    case 'IDENTIFIER': {
      const name = next?.kind === 'group' ? constantName(next.terms) : undefined;

      return name ? instead(name) : undefined;
    }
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
  return /^(LIMIT|OFFSET|OF|INTERVAL)$/.test(previous?.key ?? '') && colon.space !== '';
}

function endsName(dot: Token, previous: Term | undefined): boolean {
  return dot.space === '' && previous !== undefined && previous.kind !== 'symbol';
}

function constantName(argument: Term[]): Term[] | undefined {
  const strings = argument.filter((term): term is Token => term.kind === 'string');
  const isConstant = argument.every((term) => term.kind === 'string' || term.key === '|');

  return strings.length > 0 && isConstant
    ? toTerms(tokenise(strings.map(unquoted).join('')))
    : undefined;
}
