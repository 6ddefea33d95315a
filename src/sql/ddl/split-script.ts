import { readControlFlow } from '../statements/scripting.js';
import { type Token, tokenise } from '../tokens.js';

export interface ScriptStatement {
  /** Where its first word is, counting from 1. */
  line: number;
  tokens: Token[];
}

const LINE_BREAK = /\r\n?|\n/g;

/** Splits any text at its semicolons, and leaves out comments and control flow. */
export function splitScript(script: string): ScriptStatement[] {
  const pieces: { tokens: Token[]; lines: number[] }[] = [{ tokens: [], lines: [] }];
  let line = 1;

  for (const token of tokenise(script, 'databricks', 'keep comments').slice(0, -1)) {
    line += countLineBreaks(token.space);

    if (token.key === ';') pieces.push({ tokens: [], lines: [] });
    else {
      pieces.at(-1)?.tokens.push(token);
      pieces.at(-1)?.lines.push(line);
    }

    line += countLineBreaks(token.text);
  }

  return pieces.flatMap(({ tokens, lines }) => {
    const start = tokens.length - readControlFlow(tokens).body.length;
    const first = lines[start];

    return first === undefined ? [] : { line: first, tokens: tokens.slice(start) };
  });
}

function countLineBreaks(text: string): number {
  return text.match(LINE_BREAK)?.length ?? 0;
}
