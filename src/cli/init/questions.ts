import { createInterface } from 'node:readline/promises';
import { LakemapError } from '../../model/errors.js';
import { oneLine } from '../../text/printable.js';
import type { Invocation } from '../invocation.js';

export interface MenuChoice<Value> {
  label: string;
  value: Value;
}

/** Asks questions at a terminal. Like every other message, they go to stderr. */
export class Questions {
  readonly #cli: Invocation;
  readonly #input: NodeJS.ReadableStream;

  private constructor(cli: Invocation, input: NodeJS.ReadableStream) {
    this.#cli = cli;
    this.#input = input;
  }

  /** Returns undefined if there is no terminal. */
  static on(cli: Invocation): Questions | undefined {
    const { stdin, stderr } = cli.surroundings;

    return stdin?.isTTY && stderr.isTTY ? new Questions(cli, stdin) : undefined;
  }

  /** Pressing Enter alone picks the first choice. */
  choose<Value>(question: string, choices: MenuChoice<Value>[]): Promise<Value> {
    const lines = choices.map(
      ({ label }, at) => `${String(at + 1).padStart(3)}  ${oneLine(label)}`,
    );
    this.#cli.remark([question, ...lines].join('\n'));

    return this.ask(
      'Number [1]:',
      `Type a number from 1 to ${choices.length}.`,
      (answer) => choices[Number(answer || 1) - 1],
    ).then((choice) => choice.value);
  }

  /** Repeats the question until `read` accepts the answer. */
  async ask<Value>(
    prompt: string,
    hint: string,
    read: (answer: string) => Value | undefined,
  ): Promise<Value> {
    for (;;) {
      const value = read((await this.#readLine(prompt)).trim());

      this.#cli.remark(value === undefined ? hint : '');
      if (value !== undefined) return value;
    }
  }

  /** Takes over the terminal only during a question, so that Ctrl-C works as usual in between. */
  async #readLine(prompt: string): Promise<string> {
    const terminal = createInterface({ input: this.#input, output: this.#cli.surroundings.stderr });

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
}
