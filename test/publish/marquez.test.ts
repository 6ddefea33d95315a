import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { COLUMNS, estateOf, RECENTLY } from '../support/estates.js';
import { FakeReceiver, mappingsIn } from '../support/fake-receiver.js';
import { seeded } from '../support/project.js';

async function published(estate) {
  const receiver = await FakeReceiver.start();
  const { project } = await seeded(estate, {}, { sinks: [receiver.sink] });
  await project.publish();

  return { receiver, project };
}

test('Marquez keeps every mapping, also those from a later table and to or from a location', async () => {
  const estate = sampleLakehouse(RECENTLY)
    .table('c.s.a', COLUMNS)
    .event('s3://in/raw', 'c.s.a', { columns: [['key', 'id']] })
    .event('c.s.a', 's3://out/report', { columns: [['id', 'key']] });
  const { receiver } = await published(estate);

  const sent = receiver.events.flatMap(({ outputs }) => outputs.flatMap(mappingsIn));

  expect(receiver.mappings).toEqual(new Set(sent.map(({ text }) => text)));
  expect([...receiver.mappings]).toEqual(
    expect.arrayContaining(['raw.key>c.s.a.id', 'c.s.a.id>report.key']),
  );
});

test('a table keeps its description when it is read, and when a job that wrote it has gone', async () => {
  const estate = (sql) =>
    estateOf('c.s.b', 'c.s.c', 'c.s.z')
      .table('c.s.a', COLUMNS, { comment: 'Orders.' })
      .event('c.s.a', 'c.s.z')
      .event('c.s.b', 'c.s.a', { sql: 'INSERT INTO c.s.a TABLE c.s.b' })
      .event('c.s.c', 'c.s.a', { sql });
  const { receiver, project } = await published(estate('INSERT INTO c.s.a TABLE c.s.c'));
  const described = { description: 'Orders.', fields: ['id', 'amount', 'note'] };

  expect(receiver.datasets.get('unity-catalog/c.s.a')).toMatchObject(described);

  await project.useExport({ include_table_lineage: false }, { sinks: [receiver.sink] }).seed();

  expect(await project.publish()).toMatchObject({ retracted: 1 });
  expect(receiver.datasets.get('unity-catalog/c.s.a')).toMatchObject(described);
});
