import type { SqlDialect } from './lineage.js';
import { type Token, tokenise, unquoted } from './tokens.js';

/** One item of a query's select list, as it is written. */
export type WrittenSelectItem =
  /** A column or a struct's field, by its dotted name. For a star, `name` is `*`. */
  | { kind: 'reference'; name: string; path: string[] }
  | { kind: 'expression'; name: string; text: string };

const DEPTHS = new Map([
  ['(', 1],
  ['[', 1],
  [')', -1],
  [']', -1],
]);

/**
 * The named outputs and stars of a statement with a single SELECT. With several SELECTs, a bare
 * column may stand for any expression, so the list is empty.
 */
export function selectList(sql: string, dialect?: SqlDialect): WrittenSelectItem[] {
  const tokens = tokenise(sql, dialect);
  const start = tokens.findIndex(({ key }) => key === 'SELECT');

  const isSimple =
    start === tokens.findLastIndex(({ key }) => key === 'SELECT') &&
    !tokens.some(({ key }) => ['LATERAL', 'UNNEST', 'PIVOT', 'UNPIVOT'].includes(key));
  if (start === -1 || !isSimple) return [];

  const skipped = ['DISTINCT', 'ALL'].includes(tokens[start + 1]?.key ?? '') ? 2 : 1;

  return itemsOf(tokens.slice(start + skipped)).flatMap((item) => toSelection(item) ?? []);
}

function itemsOf(tokens: Token[]): Token[][] {
  const items: Token[][] = [[]];
  let depth = 0;

  for (const [index, token] of tokens.entries()) {
    const endsList = token.key === 'FROM' && tokens[index - 1]?.key !== 'DISTINCT';
    if (depth === 0 && endsList) break;

    depth += DEPTHS.get(token.key) ?? 0;

    if (depth === 0 && token.key === ',') items.push([]);
    else items.at(-1)?.push(token);
  }

  return items;
}

function toSelection(item: Token[]): WrittenSelectItem | undefined {
  const [before, last] = [item.at(-2), item.at(-1)];
  if (last === undefined) return undefined;

  const hasAs = before?.key === 'AS' && isName(last);
  const hasBareAlias = isName(last) && isPath(item.slice(0, -1));
  const value = hasAs ? item.slice(0, -2) : hasBareAlias ? item.slice(0, -1) : item;

  if (isPath(value)) {
    const path = value.filter(({ key }) => key !== '.').map(unquoted);

    return { kind: 'reference', name: unquoted(last), path };
  }

  const text = item.map((token) => (token.space && ' ') + token.text).join('');

  return hasAs ? { kind: 'expression', name: unquoted(last), text: text.trim() } : undefined;
}

/** Whether the tokens are a dotted name, which may end in a `*`. */
function isPath(tokens: Token[]): boolean {
  const fits = (token: Token, index: number): boolean =>
    index % 2 === 1
      ? token.key === '.'
      : isName(token) || (token.key === '*' && index === tokens.length - 1);

  return tokens.length % 2 === 1 && tokens[0]?.key !== 'NOT' && tokens.every(fits);
}

function isName({ kind }: Token): boolean {
  return kind === 'word' || kind === 'name';
}
