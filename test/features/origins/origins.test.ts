import { expect, test } from 'vitest';
import { COLUMNS, estateOf } from '../../support/estates.js';
import { seeded } from '../../support/project.js';
import { ago, same } from '../impact/estate.js';

const originOf = async (project, name) => (await project.json('show', `c.s.${name}`)).origin;

function made(estate, name, daysAgo, details) {
  return estate
    .table(`c.s.${name}`, COLUMNS, { alteredAt: ago(daysAgo) })
    .event('c.s.a', `c.s.${name}`, {
      at: ago(daysAgo),
      by: ['NOTEBOOK', '9'],
      user: 'maker',
      ...details,
    });
}

const base = () => estateOf('c.s.a').event('c.s.a', null);

test('the write that made a table is found, also before the lineage window', async () => {
  const estate = base()
    .table('c.s.older', COLUMNS, { alteredAt: ago(500) })
    .event('c.s.a', 'c.s.older', { at: ago(5) })
    .table('c.s.parsed', COLUMNS, { alteredAt: ago(4) })
    .statement('CREATE TABLE c.s.parsed SHALLOW CLONE c.s.a', { at: ago(4) });

  made(estate, 'cloned', 300, { sql: 'CREATE TABLE c.s.cloned DEEP CLONE c.s.a' });
  made(estate, 'some', 20, { sql: 'CREATE TABLE c.s.some AS SELECT * FROM c.s.a WHERE id > 1' });
  made(estate, 'summed', 20, { sql: 'CREATE TABLE c.s.summed AS SELECT sum(id) AS id FROM c.s.a' });
  made(estate, 'mapped', 20, { columns: same('id', 'amount', 'note') });
  made(estate, 'unknown', 20, {});
  made(estate, 'mixed', 20, { columns: [...same('id', 'amount', 'note'), ['id', 'note']] });
  made(estate, 'filled', 20, { at: ago(20) + 30_000, sql: 'INSERT INTO c.s.filled TABLE c.s.a' });
  estate.statement('CREATE TABLE c.s.filled LIKE c.s.a', { at: ago(20) });

  const { project } = await seeded(estate);

  expect(await originOf(project, 'cloned')).toMatchObject({
    kind: 'clone',
    from: ['c.s.a'],
    by: { kind: 'notebook', id: '9' },
    user: 'maker',
    at: new Date(ago(300)).toISOString(),
    is_shallow: false,
  });
  expect(await originOf(project, 'parsed')).toMatchObject({ kind: 'clone', is_shallow: true });
  expect(await originOf(project, 'some')).toMatchObject({ kind: 'projection', is_filtered: true });
  expect(await originOf(project, 'summed')).toMatchObject({ kind: 'transformation' });
  expect(await originOf(project, 'mapped')).toMatchObject({
    kind: 'projection',
    is_filtered: null,
  });
  expect(await originOf(project, 'unknown')).toMatchObject({ kind: null, from: ['c.s.a'] });
  expect(await originOf(project, 'mixed')).toMatchObject({ kind: 'transformation' });
  expect(await originOf(project, 'filled')).toMatchObject({ kind: 'projection' });
  expect(await originOf(project, 'older')).toBeNull();
});

test('an origin outlives its event, but not its table', async () => {
  const clone = (name) => ({ sql: `CREATE TABLE c.s.${name} CLONE c.s.a` });
  const { project } = await seeded(
    made(made(base(), 'kept', 30, clone('kept')), 'remade', 30, clone('remade')),
  );

  await project.seed(
    base()
      .table('c.s.kept', COLUMNS, { alteredAt: ago(30) })
      .table('c.s.remade', COLUMNS, { alteredAt: ago(1) }),
    { fresh: true },
  );

  expect(await originOf(project, 'kept')).toMatchObject({ kind: 'clone' });
  expect(await originOf(project, 'remade')).toBeNull();
});

test('a table that was dropped and made again has the origin of its last CREATE', async () => {
  const estate = base().event('c.s.other', 'c.s.again', {
    at: ago(50),
    sql: 'CREATE TABLE c.s.again CLONE c.s.other',
  });

  made(estate, 'again', 10, { sql: 'CREATE TABLE c.s.again AS TABLE c.s.a' });

  expect(await originOf((await seeded(estate)).project, 'again')).toMatchObject({
    from: ['c.s.a'],
  });
});
