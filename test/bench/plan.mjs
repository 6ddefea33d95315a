// Times the clean-up plan and its page, for a plan of 40,000 entries.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ExportBuilder } from '../../dist/src/demo/export-builder.js';
import { isolatedEnv, LAKEMAP } from '../conformance/lakemap.mjs';
import { withBench } from './harvested.mjs';
import { describeCost } from './measure.mjs';

const ORIGINALS = 10_000;
const COPIES_EACH = 4;
const OWNERS = 200;
const DAY = 86_400_000;

export function benchPlan() {
  return withBench(async ({ folder, home, harvest, run }) => {
    copiedEstate().write(join(folder, 'export'));
    await harvest('An estate of copies', '--from', 'export');

    const cost = await run('cleanup');
    console.log(`  cleanup, ${cost.report.copies.length} entries: ${describeCost(cost)}`);

    const args = [LAKEMAP, 'serve', '--port', '0', '--format', 'json'];
    const server = spawn(process.execPath, args, { env: isolatedEnv(home), cwd: folder });

    try {
      const [line] = await once(createInterface(server.stdout), 'line');

      await timePage(`${JSON.parse(line).url}/api`);
    } finally {
      server.kill();
      await once(server, 'close');
    }
  });
}

function copiedEstate() {
  const now = Date.now() - DAY;
  const estate = new ExportBuilder(now);
  const word = (number) => [...String(number)].map((digit) => 'bcdfghjklm'[digit]).join('o');

  for (let index = 0; index < ORIGINALS; index += 1) {
    const original = `prod.s${index % 100}.${word(index)}`;
    const columns = ['key', 'day', 'sum', 'tag', 'who'].map((end) => `${word(index)}${end} string`);

    estate.table(original, columns, { alteredAt: now - 500 * DAY }).event(original, null);

    for (let copy = 0; copy < COPIES_EACH; copy += 1) {
      const owner = `u${(index * 7 + copy * 31) % OWNERS}`;
      const name = `sandbox.${owner}.${word(index)}`;
      const at = now - (20 + ((index + copy) % 60)) * DAY;

      estate
        .table(name, columns, { owner, alteredAt: at })
        .event(original, name, { at, sql: `CREATE TABLE ${name} CLONE ${original}` });
    }
  }

  return estate;
}

async function timePage(api) {
  const time = async (path, body) => {
    const start = performance.now();
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(
      api + path,
      body && { method: 'POST', headers, body: JSON.stringify(body) },
    );

    if (!reply.ok) throw new Error(`${path} gave ${reply.status}: ${await reply.text()}`);
    await reply.json();

    return Math.round(performance.now() - start);
  };

  const pages = async () => {
    const times = [];

    for (let round = 0; round < 100; round += 1) {
      const filter = [`offset=${round * 50}`, `owner=u${round}`, `q=${'bcdfg'[round % 5]}o`][
        round % 3
      ];

      times.push(await time(`/cleanup/entries?${filter}`));
    }

    return `${times.sort((a, b) => a - b)[94]} ms at the 95th percentile`;
  };

  const decide = async (matching) =>
    `${await time('/decisions', { matching, decision: 'asked' })} ms, and ${await time('/cleanup/entries')} ms for the next page`;

  console.log(`  first page: ${await time('/cleanup/entries')} ms`);
  console.log(`  later pages: ${await pages()}`);
  console.log(`  deciding for one owner: ${await decide({ owner: 'u1' })}`);
  console.log(`  deciding on all: ${await decide({})}`);
  console.log(`  later pages, with all decided: ${await pages()}`);
  console.log(`  deciding for one owner, with all decided: ${await decide({ owner: 'u2' })}`);
}
