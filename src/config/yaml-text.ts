import { type Document, isScalar, Lexer, LineCounter, Parser, parseDocument, visit } from 'yaml';
import { LakemapError } from '../model/errors.js';

/** A real config is at most eight levels deep. */
export const MOST_LEVELS = 50;
export const TOO_DEEP = `is nested more than ${MOST_LEVELS} levels deep, the most that a config may be.`;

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

  const refuse = (offset: number, cause: string): never => {
    const { line, col } = lineCounter.linePos(offset);

    throw new LakemapError('usage', `${path}: line ${line}, column ${col}: ${cause}`);
  };

  const [error] = document.errors;
  if (error) refuse(error.pos[0], explainSyntaxError(error));

  forRepeatedKeys(document, (key, offset, earlier) =>
    refuse(
      offset,
      `${key} is already given on line ${lineCounter.linePos(earlier).line}. Keep one.`,
    ),
  );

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

function explainSyntaxError({ code, message }: Document['errors'][number]): string {
  const cure =
    code === 'TAB_AS_INDENT'
      ? 'Indent every line with spaces.'
      : 'Check the indentation, and quote any value that holds ": ", "#" or braces. A backslash needs single quotes.';

  return `${message.replace(/: .*$/s, '')}. ${cure}`;
}

/** The parser's own check names neither the key nor its first line, and takes quadratic time. */
function forRepeatedKeys(
  document: Document,
  report: (key: string, offset: number, earlierOffset: number) => void,
): void {
  visit(document, {
    Map(_, { items }) {
      const offsets = new Map<string, number>();

      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value !== 'string') continue;

        const offset = key.range?.[0] ?? 0;
        const earlier = offsets.get(key.value);

        if (earlier !== undefined) report(key.value, offset, earlier);
        offsets.set(key.value, offset);
      }
    },
  });
}
