// Follows a page of the manual as its reader would, and checks the output that the page shows.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { escapeRegExp } from 'es-toolkit/string';
import { expect } from 'vitest';
import { textTable } from '../../src/cli/output/text-table.js';
import { literal } from '../../src/duckdb/quoting.js';
import { onFinished } from './lifetime.js';
import { overStdio } from './mcp.js';
import { LAKEMAP } from './processes.js';
import { isolatedEnv, scratchFolder, until } from './scratch.js';
import { openDuckDb } from './system-tables.js';

/** Dates, times, durations and loopback ports differ from run to run. */
const VARYING =
  /\d{4}-\d\d-\d\d([ T][\d:.]+( UTC|Z))?|\d\d? [A-Z][a-z]+ \d{4}|\b[\d.]+ m?s\b|(?<=127\.0\.0\.1:)\d+/g;

const plain = (text) => text.replace(VARYING, '#').replace(/\s+/g, ' ').trim();

/** Line breaks do not count, and a `…` with space around it stands for any text. */
function patternOf(shown) {
  const parts = plain(shown).split(/(?:^| )…(?: |$)/);

  return new RegExp(`^${parts.map(escapeRegExp).join('.*')}$`);
}

function expectShown(actual, shown, label) {
  expect.soft(patternOf(shown).test(plain(actual)), `${label} printed:\n${actual}`).toBe(true);
}

/** What is done with each kind of block. One marked `sh` needs a live service, and is not run. */
const FOLLOWERS = {
  async console(text, reader) {
    const steps = text.split(/^\$ /m).slice(1);

    for (const [index, step] of steps.entries()) {
      const [command, ...shown] = step.split('\n');
      await type(command, shown.join('\n'), reader);

      if (!steps[index + 1]?.startsWith('echo $?')) expect.soft(reader.status, command).toBe(0);
    }
  },

  yaml(text, { cwd }) {
    const [, file] = /^# (\S+\.yml)\n/.exec(text) ?? [];
    if (file) writeFileSync(join(cwd, file), text);
  },

  /** An assistant's config. */
  async json(text, reader) {
    const { args } = JSON.parse(text.replaceAll('/path/to', reader.cwd)).mcpServers.lakemap;

    reader.assistant = await overStdio(args, { env: isolatedEnv() });
  },

  async mcp(text, { assistant }) {
    const [, name, args, shown] = /^(\w+) (.*?)\n(.*)/s.exec(text);
    const answer = await assistant.call(name, JSON.parse(args));

    expectShown(JSON.stringify(answer, null, 1), shown, name);
  },

  /** A query, and its result in comments. */
  async sql(text, { cwd }) {
    const [query, shown] = text.split(/(?<=;)\n/);
    const { connection } = await openDuckDb();

    await connection.run(`SET file_search_path = ${literal(cwd)}`);

    const result = await connection.runAndReadAll(query);
    const table = textTable(result.getRowsJson(), { headings: result.columnNames() });

    expectShown(table, shown.replace(/^-- /gm, ''), query);
  },

  webhook(text, { webhook }) {
    expectShown(webhook.bodies.map((body) => body.text).join('\n'), text, 'The webhook');
  },
};

export async function follow(page, { env = {}, webhook = undefined } = {}) {
  const cwd = scratchFolder();
  const bin = join(cwd, '.bin');

  mkdirSync(bin);
  symlinkSync(LAKEMAP, join(bin, 'lakemap'));

  const PATH = bin + delimiter + process.env.PATH;
  const reader = { cwd, webhook, status: 0, env: isolatedEnv({ ...env, PATH }) };

  const markdown = readFileSync(new URL(`../../${page}`, import.meta.url), 'utf8');
  const blocks = [...markdown.matchAll(/^```(\w+)\n(.*?)^```$/gms)];

  expect(blocks.map(([, kind]) => kind)).toContain('console');
  for (const [, kind, text] of blocks) await FOLLOWERS[kind]?.(text, reader);
}

async function type(command, shown, reader) {
  const [, name, value] = /^export (\w+)=(\S+)$/.exec(command) ?? [];

  if (name) {
    reader.env[name] = value;
    return;
  }

  const staysUp = command.endsWith(' &');
  const script = staysUp ? `exec ${command.slice(0, -2)}` : `(exit ${reader.status}); ${command}`;

  const { cwd, env } = reader;
  const child = spawn('bash', ['-c', `exec 2>&1; ${script}`], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const closed = once(child, 'close');

  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
  });

  onFinished(() => {
    child.kill();

    return closed;
  });

  if (staysUp)
    await until(command, () => child.exitCode !== null || patternOf(shown).test(plain(output)));
  else [reader.status] = await closed;

  expectShown(output, shown, command);
}
