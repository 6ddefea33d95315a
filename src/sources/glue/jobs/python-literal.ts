/** Undefined stands for what only running the script could tell, such as a variable. */
export type Literal = string | undefined | Literal[] | Map<string, Literal>;

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}[\](),:]|[^\s{}[\](),:"']+/gs;

const CLOSERS = new Map([
  ['{', '}'],
  ['[', ']'],
  ['(', ')'],
]);

const DEEPEST_NESTING = 20;

/** Reads the strings, lists and dictionaries in an argument's source text. */
export function parseLiteral(source: string): Literal {
  return toLiteral(source.match(TOKEN) ?? [], 0);
}

function toLiteral(tokens: string[], depth: number): Literal {
  const [first = ''] = tokens;

  if (tokens.length === 1 && /^["']/.test(first))
    return first.slice(1, -1).replace(/\\(["'\\/])/g, '$1');

  const isBracketed = CLOSERS.has(first) && tokens.at(-1) === CLOSERS.get(first);
  if (!isBracketed || depth > DEEPEST_NESTING) return undefined;

  const members = splitAt(',', tokens.slice(1, -1))?.filter((member) => member.length > 0);
  if (first !== '{') return members?.map((member) => toLiteral(member, depth + 1));

  return (
    members &&
    new Map(
      members.flatMap((member) => {
        const [key, value] = (splitAt(':', member) ?? []).map((side) => toLiteral(side, depth + 1));

        return typeof key === 'string' ? [[key, value] as const] : [];
      }),
    )
  );
}

/** Undefined if a bracket closes that was not opened here, as inside `[a] + [b]`. */
function splitAt(separator: string, tokens: string[]): string[][] | undefined {
  const parts: string[][] = [[]];
  let depth = 0;

  for (const token of tokens) {
    if (CLOSERS.has(token)) depth += 1;
    if (/^[}\])]$/.test(token)) depth -= 1;
    if (depth < 0) return undefined;

    if (token === separator && depth === 0) parts.push([]);
    else parts.at(-1)?.push(token);
  }

  return parts;
}
