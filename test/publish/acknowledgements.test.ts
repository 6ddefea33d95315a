import { expect, test } from 'vitest';
import { postRun } from '../../src/monitoring/webhook.js';
import { emptyOk, htmlPage, only, promptly, withoutLists } from '../support/awkward-front.js';
import { estateOf } from '../support/estates.js';
import { Project } from '../support/project.js';
import { behindFront } from '../support/sinks.js';

const answering = (body) => () => ({ status: 200, headers: {}, body });

async function publishing(kind) {
  const server = await behindFront(kind);
  const project = new Project().useExport({}, { sinks: [server.sink] });

  const publish = async (estate) => {
    await project.seed(estate);

    return project.publish();
  };

  return { ...server, project, publish };
}

test("an OpenLineage receiver may answer with nothing, JSON or OK, but with nobody else's words", async () => {
  const { front, project } = await publishing('OpenLineage');
  await project.seed(estateOf('c.s.a'));

  const statuses = [];

  for (const body of ['', '{"status":"success"}', 'OK\n', 'Please sign in']) {
    front.behaviour = answering(body);
    statuses.push((await project.publish({ full: true })).status);
  }

  expect(statuses).toEqual(['complete', 'complete', 'complete', 'failed']);

  front.behaviour = htmlPage;

  expect((await project.cli('doctor')).stdout).toMatch(/sign-in\s+page/);
});

test('an edge that OpenMetadata seemed to take or delete, and did not, is sent again', async () => {
  const { front, fake, sink, project, publish } = await publishing('OpenMetadata');
  const estate = estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b');

  for (const [include_table_lineage, edges] of [
    [true, 1],
    [false, 0],
  ]) {
    project.useExport({ include_table_lineage }, { sinks: [sink] });

    front.behaviour = (request, forward) =>
      request.method === 'GET' ? forward() : only('/lineage', emptyOk)(request, forward);
    expect(await publish(estate)).toMatchObject({ status: 'failed' });

    front.behaviour = promptly;
    await project.publish();
    expect(fake.edges.size).toBe(edges);
  }
});

test("OpenMetadata's replies without their lists cost nobody's work, and no removal is forgotten", async () => {
  const { front, fake, project, publish } = await publishing('OpenMetadata');
  const estate = (columns) =>
    estateOf('c.s.a', 'c.s.b', 'c.s.t')
      .add('table_tags')
      .event('c.s.a', 'c.s.t', { columns })
      .event('c.s.b', 'c.s.t', { columns });

  await publish(estate([]).tag('c.s.t', 'pii'));
  for (const details of fake.edges.values()) details.description = 'By hand.';

  for (const awkward of ['/tables/name/', '/lineage/table/']) {
    front.behaviour = only(awkward, withoutLists);
    await publish(estate([['id', 'id']]));
  }

  front.behaviour = promptly;
  await project.publish();

  expect(fake.get('tables', 'unity-catalog.c.s.t').tags).toEqual([]);
  expect([...fake.edges.values()]).toMatchObject(
    Array(2).fill({ description: 'By hand.', columnsLineage: [{}] }),
  );
});

test.each([
  ['a web page', htmlPage],
  ['nothing', emptyOk],
  ['no aspect', answering('{"aspect":{}}')],
  ['a schema without its fields', answering('{"aspect":{"SchemaMetadata":{}}}')],
])(
  'a DataHub that answers a read with %s has not said that a table has no columns',
  async (_, reply) => {
    const { front, project } = await publishing('DataHub');
    const { columnCatalog, network, secrets, sources } = project.config();
    const watcher = { signal: new AbortController().signal, alive() {}, requested() {} };
    const schemas = await columnCatalog.open({ network, secrets, watcher });

    front.behaviour = only('/aspects/', reply);

    await expect(schemas.ofFiles({ storagePath: 's3://lake/t' }, sources[0])).rejects.toThrow(
      'gave no schemaMetadata',
    );
  },
);

test('a webhook that answers with a web page has not been told', async () => {
  const { front, project } = await publishing('DataHub');
  const report = { run: 1, status: 'failed', unread: [], warnings: [], sinks: [] };

  front.behaviour = htmlPage;

  await expect(postRun(front.url, project.config(), report)).rejects.toThrow('web page');
});
