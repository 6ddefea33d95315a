import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'es-toolkit/math';
import { isolatedEnv, LAKEMAP } from '../conformance/lakemap.mjs';

const REQUESTS_PER_ROUTE = 100;
const THINKING_MS = 50;

/** A route whose answer can be most of the estate is asked fewer times. */
const MOST_MS_PER_ROUTE = 5000;

/** Times each route that the app uses against `lakemap up`: at rest, and then during a harvest. */
export async function benchApi(home, folder, { duringHarvest = true } = {}) {
  const child = spawn(
    process.execPath,
    [LAKEMAP, 'up', '--from', folder, '--port', '0', '--format', 'json'],
    {
      env: isolatedEnv(home),
      cwd: home,
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );

  try {
    const [line] = await once(createInterface(child.stdout), 'line');

    await measure(`${JSON.parse(line).url}/api`, duringHarvest);
  } finally {
    child.kill();
    await once(child, 'close');
  }
}

async function measure(api, duringHarvest) {
  const get = async (path, method = 'GET') => {
    const reply = await fetch(api + path, { method });
    if (!reply.ok) throw new Error(`${path} gave ${reply.status}: ${await reply.text()}`);

    return reply.json();
  };

  const time = async (path) => {
    const start = performance.now();
    await get(path);

    return performance.now() - start;
  };

  const start = performance.now();
  await get('/catalogs');
  const ready = secondsSince(start);

  while ((await get('/search?q=id')).columns === null) await sleep(200);
  console.log(
    `  web app: ready ${ready} s after \`up\`, and searching columns after ${secondsSince(start)} s`,
  );

  const routes = Object.entries(await routesOf(get));
  const atRest = new Map(routes.map(([name]) => [name, []]));
  const busy = new Map(routes.map(([name]) => [name, []]));

  for (let round = 0; round < REQUESTS_PER_ROUTE; round += 1) {
    for (const [name, pathFor] of routes)
      if (sum(atRest.get(name)) < MOST_MS_PER_ROUTE)
        atRest.get(name).push(await time(pathFor(round)));
  }

  if (duringHarvest) await get('/catalog/scan-all', 'POST');

  for (let round = 0; (await get('/catalog/scan-status')).state === 'running'; round += 1) {
    for (const [name, pathFor] of routes) {
      busy.get(name).push(await time(pathFor(round)));
      await sleep(THINKING_MS);
    }
  }

  console.log(
    `  ${'milliseconds'.padEnd(20)}${['requests', 'median', 'p95', 'worst', 'busy p95', 'worst'].map(cell).join('')}`,
  );

  for (const [name, times] of atRest) {
    const figures = [
      times.length,
      ...[0.5, 0.95, 1].map((share) => quantile(times, share)),
      ...[0.95, 1].map((share) => quantile(busy.get(name), share)),
    ];

    console.log(`  ${name.padEnd(20)}${figures.map(cell).join('')}`);
  }
}

/** Each round asks about other tables, words and pages, so that no cache can answer for them all. */
async function routesOf(get) {
  const { total } = await get('/tables?limit=1');
  const { items: groups, total: groupCount } = await get('/groups?hide=&limit=200');
  const [{ run }] = (await get('/runs')).items.slice(-1);
  const tables = [];

  for (let index = 0; index < REQUESTS_PER_ROUTE; index += 1) {
    const [{ full_name }] = (
      await get(`/tables?limit=1&offset=${Math.floor((index * total) / REQUESTS_PER_ROUTE)}`)
    ).items;

    tables.push(await get(`/table?${new URLSearchParams({ name: full_name })}`));
  }

  const about = (path, query) => (round) =>
    `${path}?${new URLSearchParams(query(tables[round % tables.length], round))}`;
  const columnOf = (table, round) => table.columns[round % table.columns.length]?.name ?? 'id';
  const consumers = tables.flatMap(({ read_by }) => read_by.slice(0, 1));
  const consumerAt = (round) => consumers[round % consumers.length];
  const groupAt = (round) => groups[round % groups.length];

  return {
    ...Object.fromEntries(
      [
        '/settings',
        '/overview',
        '/catalogs',
        '/catalog/scan-status',
        '/runs',
        '/cleanup/entries',
        '/cleanup/choices',
        `/runs/${run}`,
        `/runs/${run}/changes`,
      ].map((path) => [path, () => path]),
    ),
    '/schemas': about('/schemas', ({ catalog }) => ({ catalog, limit: 200 })),
    '/tables': about('/tables', ({ catalog, schema }) => ({ catalog, schema, limit: 200 })),
    '/tables?column': about('/tables', (table, round) => ({ column: columnOf(table, round) })),
    '/search': about('/search', ({ name }, round) => ({ q: name.slice(0, 1 + (round % 8)) })),
    '/table': about('/table', ({ full_name }) => ({ name: full_name })),
    '/lineage/node': about('/lineage/node', ({ full_name }) => ({ name: full_name })),
    '/lineage/edges': about('/lineage/edges', ({ full_name }) => ({
      name: full_name,
      direction: 'upstream',
    })),
    '/lineage/neighbours': about('/lineage/neighbours', ({ full_name }) => ({
      name: full_name,
      direction: 'downstream',
    })),
    ...(consumers.length > 0 && {
      '/lineage/consumers': about('/lineage/consumers', (_, round) => ({
        q: consumerAt(round).name ?? consumerAt(round).id,
      })),
      '/lineage/consumer': about('/lineage/consumer', (_, round) => ({
        id: consumerAt(round).id,
        kind: consumerAt(round).kind,
      })),
    }),
    '/impact/by-owner': about('/impact/by-owner', ({ full_name }) => ({ name: full_name })),
    '/lineage/trace': about('/lineage/trace', (table, round) => ({
      name: table.full_name,
      column: columnOf(table, round),
      enough_edges: 1000,
    })),
    '/groups': about('/groups', (_, round) => ({ hide: '', offset: (round * 350) % groupCount })),
    '/groups?q': about('/groups', ({ name, catalog }) => ({
      hide: '',
      q: name.slice(0, 4),
      catalog,
    })),
    '/groups/{id}': (round) => `/groups/${groupAt(round).group_id}`,
    '/schema-groups': () => '/schema-groups?all=true',
    '/comparison': about('/comparison', (_, round) => {
      const [a, b] = groupAt(round).members.items;

      return { a: a.table, b: b.table };
    }),
  };
}

function quantile(times, share) {
  const time = times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];

  return time === undefined ? '' : Math.round(time);
}

function cell(value) {
  return String(value).padStart(10);
}

function secondsSince(start) {
  return ((performance.now() - start) / 1000).toFixed(1);
}
