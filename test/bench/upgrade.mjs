// Upgrades a store that an earlier revision wrote: once with a kill on the way, and then to the end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Database from 'better-sqlite3';
import { isolatedEnv } from '../conformance/lakemap.mjs';
import { THIS_TREE } from './comparison.mjs';
import { describeCost, measure } from './measure.mjs';

const LINES_BEFORE_KILL = 4;
const TABLES = ['inventory', 'observation', 'edge', 'edge_activity', 'usage', 'duplicate_group'];

export async function benchUpgrade({ folder, home }) {
  const command = [
    process.execPath,
    [THIS_TREE.cli, 'runs'],
    { cwd: folder, env: isolatedEnv(home) },
  ];
  console.log(`Before the upgrade: ${describeStore(home)}`);

  const child = spawn(...command);
  const closed = once(child, 'close');
  const lines = [];

  for await (const line of createInterface(child.stderr))
    if (lines.push(line) === LINES_BEFORE_KILL) child.kill('SIGKILL');

  const [, signal] = await closed;
  console.log(`  ${signal ? `killed at "${lines.at(-1)}"` : 'not killed'}: ${describeStore(home)}`);
  console.log(`  upgraded in ${describeCost(await measure(...command))}: ${describeStore(home)}`);
}

function describeStore(home) {
  const store = new Database(join(home, 'store.db'));
  const one = (query) => store.prepare(query).pluck().get();

  const format = one(`select value from meta where name = 'format'`);
  const counts = TABLES.map((table) => `${one(`select count(*) from ${table}`)} ${table}`);

  store.close();

  return `format ${format}, with rows ${counts.join(', ')}`;
}
