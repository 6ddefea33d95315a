import { type Document, isScalar, Lexer, LineCounter, Parser, parseDocument, visit } from 'yaml';
import { LakemapError } from '../model/errors.js';

/** A real config is at most eight levels deep. */
export const MOST_LEVELS = 50;
export const TOO_DEEP = `is nested more than ${MOST_LEVELS} levels deep, the most that a config may be.`;

interface Fault {
  offset: number;
  cause: string;
}

/** YAML, or JSON, with every scalar as text. */
export function parseYaml(path: string, written: string): unknown {
  if (isTooDeep(written)) throw new LakemapError('usage', `${path}: ${TOO_DEEP}`);

  const lineCounter = new LineCounter();

  // Every scalar stays text, so an unquoted id such as 0123e456 keeps its digits. Errors quote
  // no source line, because that line may hold a token.
  const document = parseDocument(withoutTabIndents(written), {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'silent',
    lineCounter,
  });

  const fault = syntaxFault(document) ?? repeatedKey(document, lineCounter);
  if (fault) {
    const { line, col } = lineCounter.linePos(fault.offset);

    throw new LakemapError('usage', `${path}: line ${line}, column ${col}: ${fault.cause}`);
  }

  try {
    return document.toJS() ?? {};
  } catch {
    throw new LakemapError(
      'usage',
      `${path}: an alias (*name) has no anchor, or expands too far. Quote any value that starts with "*".`,
    );
  }
}

/** Stops at the limit, where a full parse would go on until the stack ran out. */
function isTooDeep(text: string): boolean {
  const parser = new Parser();

  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));

    // Besides its collections, the stack holds the document and the scalar in hand.
    if (parser.stack.length > MOST_LEVELS + 2) return true;
  }

  return false;
}

/**
 * YAML forbids indenting with tabs, but their meaning is plain where no line is indented with
 * spaces alone. Two columns make a tab as wide as the "- " of a list.
 */
function withoutTabIndents(text: string): string {
  return /^ +[^\s#]/m.test(text)
    ? text
    : text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}

function syntaxFault({ errors: [error] }: Document): Fault | undefined {
  if (error === undefined) return undefined;

  const cure =
    error.code === 'TAB_AS_INDENT'
      ? 'Indent every line with spaces.'
      : 'Check the indentation, and quote any value that holds ": ", "#" or braces. A backslash needs single quotes.';

  return { offset: error.pos[0], cause: `${error.message.replace(/: .*$/s, '')}. ${cure}` };
}

/** The parser's own check names neither the key nor its first line, and takes quadratic time. */
function repeatedKey(document: Document, lineCounter: LineCounter): Fault | undefined {
  let fault: Fault | undefined;

  visit(document, {
    Map(_, { items }) {
      const offsets = new Map<unknown, number>();

      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value !== 'string') continue;

        const offset = key.range?.[0] ?? 0;
        const earlier = offsets.get(key.value);
        offsets.set(key.value, offset);
        if (earlier === undefined) continue;

        const { line } = lineCounter.linePos(earlier);
        fault = { offset, cause: `${key.value} is already given on line ${line}. Keep one.` };

        return visit.BREAK;
      }

      return undefined;
    },
  });

  return fault;
}
