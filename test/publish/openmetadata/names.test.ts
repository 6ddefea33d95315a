import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toColumns, withBrackets } from '../../../src/publish/openmetadata/columns.js';
import { entityName } from '../../../src/publish/openmetadata/fqn.js';
import { Naming } from '../../../src/publish/openmetadata/naming.js';
import { OpenMetadataSession } from '../../../src/publish/openmetadata/session.js';
import { estateOf } from '../../support/estates.js';
import { mappingsOf, S, withOpenMetadata } from '../../support/openmetadata.js';
import { faultInColumns, faultInName, faultInTypeTexts } from '../../support/openmetadata-rules.js';

const columnOf = (type) => toColumns([{ name: 'c', type, nullable: true }])[0];

test.each([
  ['integer', { dataType: 'INT' }],
  ['LONG', { dataType: 'BIGINT', dataTypeDisplay: 'LONG' }],
  ['decimal(10, 2)', { dataType: 'DECIMAL', precision: 10, scale: 2 }],
  ['varchar(12)', { dataType: 'VARCHAR', dataLength: 12 }],
  ['binary', { dataType: 'BINARY', dataLength: 1 }],
  ['timestamp_ntz', { dataType: 'TIMESTAMP' }],
  ['interval day to second', { dataType: 'INTERVAL' }],
  ['string collate UTF8_LCASE', { dataType: 'STRING' }],
  ['map<string,int>', { dataType: 'MAP', dataTypeDisplay: 'map<string,int>' }],
  ['array<struct<qty:int>>', { arrayDataType: 'STRUCT', children: [{ name: 'qty' }] }],
  [
    'struct<a:struct<`b.c`:date>>',
    { children: [{ children: [{ name: 'b.c', dataType: 'DATE' }] }] },
  ],
  ['struct<broken', { dataType: 'UNKNOWN', dataTypeDisplay: 'struct<broken' }],
  [null, { dataType: 'UNKNOWN' }],
])('the type %s', (type, expected) => {
  expect(columnOf(type)).toMatchObject(expected);
});

test('no type text and no name makes a column that the server would refuse', () => {
  const words = 'struct array map varchar decimal int < > ( ) , : a a 1 20'.split(' ');
  const type = fc
    .array(fc.constantFrom(...words, ' '), { maxLength: 10 })
    .map((all) => all.join(''));
  const unit = fc.constantFrom('a', ':', '"', '>', '.', '\n', '😀', '\ud800');
  const name = fc.string({ unit, minLength: 1, maxLength: 300, size: 'max' });

  const examples = ['struct<a:int,a:int>', 'decimal(1,20)', 'array <int>', 'array(int)', 'array'];

  fc.assert(
    fc.property(type, name, (text, written) => {
      const column = { name: written, type: text, nullable: true };
      const columns = withBrackets(toColumns([column, column]));

      expect(faultInColumns(columns) ?? faultInTypeTexts(columns)).toBeUndefined();
      expect(columns[0].name.isWellFormed()).toBe(true);
    }),
    { seed: 1, numRuns: 2000, examples: examples.map((text) => [text, 'c']) },
  );
});

test('two long names stay two', () => {
  const [first, second] = ['a', 'b'].map((end) => entityName('x'.repeat(300) + end));

  expect(faultInName(first)).toBeUndefined();
  expect(first).not.toBe(second);
});

test('tables with awkward names are published, joined and deleted', async () => {
  const { server, publish } = await withOpenMetadata();
  const names = ['Größe', '売上 50%', 'a"b::c', 'why?#'];

  const estate = estateOf('c.s.stays');

  for (const name of names) {
    estate.table(`c.s.${name}`, ['Ünit int']);
    estate.event(`c.s.${name}`, 'c.s.stays', { columns: [['ünit', 'ID']] });
  }
  estate.add('tables', { table_catalog: 'c', table_schema: 'x.y', table_name: 'v1.2' });

  expect(await publish(estate)).toMatchObject({ warnings: [], left_out: [] });
  expect(server.fqnsOf('tables')).toEqual([
    'unity-catalog.c."x.y"."v1.2"',
    `${S}.a__reserved__quote__b__reserved__colon__c`,
    `${S}.größe`,
    `${S}.stays`,
    `${S}.why?#`,
    `${S}.売上 50%`,
  ]);
  expect(Object.values(server.lineage).flatMap(mappingsOf)).toEqual(Array(4).fill('Ünit>id'));

  await publish(estateOf('c.s.stays').add('table_lineage').add('column_lineage'));

  expect(server.fqnsOf('tables')).toEqual([`${S}.stays`]);
});

test.each([
  ['postgres:shop.public.orders', 'pg.shop.public.orders'],
  ['postgres:eu.shop.public.orders', '"pg.eu".shop.public.orders'],
  ['postgres:public.orders', undefined],
  ['snowflake:shop.public.orders', undefined],
])('%s, in another system, is %s', (name, fqn) => {
  const serviceNames = new Map(Object.entries({ postgres: 'pg', 'postgres-eu': 'pg.eu' }));
  const naming = new Naming({ serviceNames }, { sources: new Map() });

  expect(naming.address({ name, kind: 'external' })?.fqn).toBe(fqn);
});

test('the directory keeps the latest hits and misses, and no failure', async () => {
  const asked = [];
  const find = async (path) => {
    const [, name] = /name\/(\w+)/.exec(path);
    asked.push(name);
    if (name === 'down') throw new Error('Timed out');

    return name === 'miss' ? undefined : { id: name, fullyQualifiedName: name, columns: [] };
  };
  const session = new OpenMetadataSession({ find }, 2);

  for (const fqn of ['a', 'miss', 'miss', 'a', 'b', 'a', 'miss', 'down', 'down'])
    await session.find({ type: 'table', fqn }).catch(() => {});

  expect(asked).toEqual(['a', 'miss', 'b', 'miss', 'down', 'down']);
});
