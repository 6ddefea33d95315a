import { createInterface } from 'node:readline/promises';
import { LakemapError } from '../../model/errors.js';
import { oneLine } from '../../text/printable.js';
import type { Invocation, ProcessIo } from '../invocation.js';

export function hasTerminal({ io: { stdin, stderr } }: Invocation): boolean {
  return Boolean(stdin?.isTTY && stderr.isTTY);
}

/** Pressing Enter alone picks the first choice. */
export async function choose<Value>(
  cli: Invocation,
  question: string,
  choices: { label: string; value: Value }[],
): Promise<Value> {
  const lines = choices.map(({ label }, at) => `${String(at + 1).padStart(3)}  ${oneLine(label)}`);
  cli.remark([question, ...lines].join('\n'));

  const hint = `Type a number from 1 to ${choices.length}.`;
  const choice = await ask(cli, 'Number [1]:', hint, (answer) => choices[Number(answer || 1) - 1]);

  return choice.value;
}

/** Repeats the question, on stderr like every other message, until `read` accepts the answer. */
export async function ask<Value>(
  cli: Invocation,
  prompt: string,
  hint: string,
  read: (answer: string) => Value | undefined,
): Promise<Value> {
  for (;;) {
    const value = read((await readLine(cli.io, prompt)).trim());

    cli.remark(value === undefined ? hint : '');
    if (value !== undefined) return value;
  }
}

/** Takes over the terminal only during a question, so that Ctrl-C works as usual in between. */
async function readLine({ stdin, stderr }: ProcessIo, prompt: string): Promise<string> {
  const terminal = createInterface({ input: stdin as NodeJS.ReadableStream, output: stderr });

  // Ctrl-C and Ctrl-D both close it.
  const closed = new AbortController();
  terminal.once('close', () => closed.abort());

  try {
    return await terminal.question(`${prompt} `, { signal: closed.signal });
  } catch {
    throw new LakemapError('invalid', 'Stopped, and nothing was written.');
  } finally {
    terminal.close();
  }
}
