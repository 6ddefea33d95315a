// A term is a token, or a parenthesised group of terms. Statements are outlined and rewritten as
// terms, which is enough to find their clauses without a full parse.

import { SqlError } from './lineage.js';
import { type Token, tokenise, unquoted } from './tokens.js';
import { refuseVariables } from './variable-names.js';

/** The terms between a pair of parentheses. */
export interface Group {
  kind: 'group';
  key: '(';
  terms: Term[];
  space: string;
}

export type Term = Token | Group;

/** Deeper than the parser accepts, but not so deep that our own recursion overflows the stack. */
const DEEPEST_NESTING = 100;

export const QUERY_STARTS = ['SELECT', 'WITH', 'FROM', 'VALUES', 'TABLE'];

export function toTerms(tokens: Token[]): Term[] {
  const top: Term[] = [];
  const open = [top];

  for (const token of tokens) {
    if (token.kind === 'broken')
      throw new SqlError('syntax', 'A quote or a comment is never closed.');

    if (token.key === '(') {
      const terms: Term[] = [];

      open.at(-1)?.push({ kind: 'group', key: '(', terms, space: token.space });
      open.push(terms);
    } else if (token.key === ')') open.pop();
    else open.at(-1)?.push(token);

    if (open.length === 0)
      throw new SqlError('syntax', 'A parenthesis closes that was never opened.');

    if (open.length > DEEPEST_NESTING) {
      throw new SqlError('too_complex', `Parentheses nest more than ${DEEPEST_NESTING} deep.`);
    }
  }

  if (open.length > 1) throw new SqlError('syntax', 'A parenthesis is never closed.');

  return top;
}

export function toText(terms: Term[]): string {
  let text = '';

  for (const term of terms) {
    text += term.space === '' ? '' : ' ';
    text += term.kind === 'group' ? `(${toText(term.terms)})` : term.text;
  }

  return text;
}

/** A template tag that builds terms from SQL text with other terms interpolated. */
export function sql(texts: TemplateStringsArray, ...inserts: Term[][]): Term[] {
  const MARK = '\0';
  const remaining = inserts.values();

  const fill = (terms: Term[]): Term[] =>
    terms.flatMap((term) => {
      if (term.kind === 'group') return { ...term, terms: fill(term.terms) };

      return term.key === MARK ? spaced(remaining.next().value ?? []) : term;
    });

  return spaced(fill(toTerms(tokenise(texts.join(MARK)))));
}

export function joined(lists: Term[][], separator: Term[] = sql`,`): Term[] {
  return lists.flatMap((list, index) => (index === 0 ? list : [...separator, ...spaced(list)]));
}

function spaced([first, ...rest]: Term[]): Term[] {
  return first ? [{ ...first, space: ' ' }, ...rest] : [];
}

/** Splits at a separator. Commas inside brackets or a type such as `map<a, b>` do not count. */
export function splitAt(key: string, terms: Term[]): Term[][] {
  const parts: Term[][] = [[]];
  let depth = 0;

  for (const [index, term] of terms.entries()) {
    const opensType =
      term.key === '<' && ['ARRAY', 'MAP', 'STRUCT'].includes(terms[index - 1]?.key ?? '');

    if (key === ',' && (opensType || term.key === '[')) depth += 1;
    if (depth > 0 && (term.key === '>' || term.key === ']')) depth -= 1;

    if (term.key === key && depth === 0) parts.push([]);
    else parts.at(-1)?.push(term);
  }

  return parts;
}

/** The index of the first of these keywords outside any CASE or dotted name, or else the length. */
export function findKeyword(terms: Term[], keys: string[], from = 0): number {
  let cases = 0;

  for (let at = from; at < terms.length; at += 1) {
    if (terms[at - 1]?.key === '.' || terms[at + 1]?.key === '.') continue;

    const key = terms[at]?.key ?? '';

    if (cases === 0 && keys.includes(key)) return at;
    if (key === 'CASE') cases += 1;
    if (key === 'END' && cases > 0) cases -= 1;
  }

  return terms.length;
}

/** Whether the keyword appears at any depth. */
export function hasKeyword(terms: Term[], key: string): boolean {
  return terms.some((term) =>
    term.kind === 'group' ? hasKeyword(term.terms, key) : term.key === key,
  );
}

export function startsQuery(term: Term | undefined): boolean {
  if (term?.kind === 'group') return startsQuery(term.terms[0]);

  return QUERY_STARTS.includes(term?.key ?? '');
}

/** A cursor over a list of terms. */
export class TermReader {
  readonly terms: Term[];
  at = 0;

  constructor(terms: Term[]) {
    this.terms = terms;
  }

  peek(ahead = 0): Term | undefined {
    return this.terms[this.at + ahead];
  }

  /** Consumes these words and returns true, if they all come next. */
  takes(...keys: string[]): boolean {
    const isNext = keys.every((key, ahead) => this.peek(ahead)?.key === key);
    if (isNext) this.at += keys.length;

    return isNext;
  }

  skipAny(...keys: string[]): string[] {
    const start = this.at;
    while (keys.includes(this.peek()?.key ?? '')) this.at += 1;

    return this.terms.slice(start, this.at).map(({ key }) => key);
  }

  group(): Term[] | undefined {
    const next = this.peek();
    if (next?.kind !== 'group') return undefined;

    this.at += 1;

    return next.terms;
  }

  until(...keys: string[]): Term[] {
    return this.upTo(findKeyword(this.terms, keys, this.at));
  }

  upTo(end: number): Term[] {
    const terms = this.terms.slice(this.at, end);
    this.at = end;

    return terms;
  }

  rest(): Term[] {
    return this.upTo(this.terms.length);
  }

  /** Consumes a dotted name, and returns its parts in their original case. */
  name(): string[] {
    const parts: string[] = [];

    do {
      const part = this.peek();
      if (part?.kind !== 'word' && part?.kind !== 'name')
        throw new SqlError('syntax', 'A name is missing.');

      parts.push(unquoted(part));
      this.at += 1;
    } while (this.takes('.'));

    refuseVariables(...parts);

    return parts;
  }
}
