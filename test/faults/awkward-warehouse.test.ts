import { expect, test } from 'vitest';
import {
  AwkwardFront,
  alwaysFailing,
  emptyOk,
  htmlPage,
  only,
  withLatency,
} from '../support/awkward-front.js';
import { twinEstate } from '../support/estates.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { Project } from '../support/project.js';
import { ResultLinks } from '../support/result-links.js';
import { attemptsOfActivities, failureOf, serve, useTemporal } from '../support/temporal.js';
import { decode, encode } from '../support/thrift-messages.js';

const temporal = useTemporal();

const SOURCES = [{}, { snapshot_schema: 'admin.snapshot' }];

/** Unity Catalog and a Hive table, with the larger results behind links. No fail-safe hides a loss. */
async function behindFronts(keys) {
  const warehouse = await FakeWarehouse.start(twinEstate(5));
  const links = await ResultLinks.start(warehouse);

  const { workspace_url, ca_certificate_path } = warehouse.keys;
  const front = await AwkwardFront.before(workspace_url, ca_certificate_path);
  const storage = await AwkwardFront.before(links.origin, links.caPath);

  warehouse.hive.table('legacy.orders', ['id int']);
  links.origin = storage.url;

  const project = new Project({ NODE_EXTRA_CA_CERTS: storage.certificatePath }).useWarehouse(
    warehouse,
    {
      ...keys,
      workspace_url: front.url,
      ca_certificate_path: front.certificatePath,
      fail_safe_threshold: 100,
    },
    { retries: { attempts: 2 } },
  );

  return { warehouse, front, storage, project, worker: await serve(temporal, project) };
}

/** The fake's Thrift reply, less any list of rows or links. */
async function withoutRows(_request, forward) {
  const reply = await forward();
  const message = decode(reply.body, 'Resp');
  const { results } = message.body.directResults?.resultSet ?? message.body;

  if (results) Object.assign(results, { arrowBatches: null, resultLinks: null });

  return { ...reply, body: encode(message, 'Resp') };
}

test('with 200 ms or 900 ms on every request, nothing is attempted or asked twice', async () => {
  const harvestSlowly = async (keys, ms) => {
    const { warehouse, front, storage, worker } = await behindFronts(keys);
    front.behaviour = withLatency(ms);
    storage.behaviour = withLatency(ms);

    const handle = await worker.start();

    expect(await handle.result()).toMatchObject({
      status: 'complete',
      counts: { tables: 11, edges: 5 },
    });
    expect(await attemptsOfActivities(temporal.client, handle)).toEqual(new Set([1]));

    const asked = warehouse.statements.map(({ text, values }) => `${text} ${values}`);

    expect(asked).toEqual([...new Set(asked)]);
    expect(storage.requests).not.toEqual([]);
    expect(storage.repeats).toEqual([]);
  };

  await Promise.all(SOURCES.flatMap((keys) => [200, 900].map((ms) => harvestSlowly(keys, ms))));
});

test('bad replies to some statements leave those unread, and to all fail the run', async () => {
  const SOME = /column_lists.*west|FULL JOIN mappings|`legacy`\.`orders`/s;

  const harvestThrough = async (keys) => {
    const { front, project, worker } = await behindFronts(keys);

    await (await worker.start()).result();
    const before = await project.map();

    const outcomeWith = async (behaviour) => {
      front.behaviour = behaviour;
      await failureOf(await worker.start());

      expect(await project.map()).toEqual(before);

      return (await project.json('runs'))[0];
    };

    for (const behaviour of [htmlPage, emptyOk, withoutRows, alwaysFailing(SOME)]) {
      const { status, unread } = await outcomeWith(only(SOME, behaviour));

      expect(status).toBe('partial');
      expect(unread.map(({ catalog, feature }) => catalog ?? feature).sort()).toEqual([
        'hive_metastore',
        'table_lineage',
        'west',
      ]);
    }

    for (const [behaviour, cause] of [
      [htmlPage, 'A page came in place of'],
      [emptyOk, 'An empty reply came in place of'],
      [withoutRows, 'came without its rows'],
    ]) {
      expect(await outcomeWith(only('/sql/1.0/', behaviour))).toMatchObject({
        status: 'failed',
        error: expect.stringContaining(cause),
      });
    }
  };

  await Promise.all(SOURCES.map(harvestThrough));
});
