import { expect, test } from 'vitest';
import { putOwnScan } from '../../../src/features/verify/own-scans.js';
import { parseTableName } from '../../../src/model/names.js';
import { credential } from '../../support/consumer-estate.js';
import { estateOf, RECENTLY } from '../../support/estates.js';
import { denial, FakeWarehouse, PRINCIPAL } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { COPIES, comparingWarehouse, KEEPER } from '../../support/row-comparisons.js';

const HOUR = 3_600_000;
const watcher = { signal: new AbortController().signal, alive() {}, requested() {}, waiting() {} };

test('nothing is scanned unless both tables are known to have no filter, mask or policy', async () => {
  const { warehouse, project, scans } = await comparingWarehouse();
  const { config, sources } = await project.context();

  const problem = async (copy = COPIES[0]) => {
    const names = { copy: parseTableName(copy), keeper: parseTableName(KEEPER) };
    const request = { ...names, renames: [], recordScan: async () => {} };

    return (await sources.compareRows(config.sources[0], request, watcher)).problem;
  };
  const withPolicy = (policy) => {
    warehouse.lists.policies = [{ name: KEEPER, policies: [policy] }];

    return problem();
  };

  expect(await withPolicy({ policy_type: 'POLICY_TYPE_ROW_FILTER' })).toMatch(/A policy may/);
  expect(await withPolicy({ kind: 'of the future' })).toMatch(/A policy may/);

  warehouse.rest = { handle: (_, response) => response.writeHead(403).end('{}') };
  expect(await problem()).toMatch(/not known whether a policy.*READ METADATA/);
  warehouse.rest = undefined;

  warehouse.deny('row_filters');
  expect(await problem()).toMatch(/not known whether p.team.alpha has a row filter/);

  warehouse.tables[COPIES[0]] = { columns: [{}] };
  warehouse.tables[KEEPER] = { columns: [{}], row_filter: { function_name: 'p.s.f' } };
  expect(await problem()).toMatch(/p.sales.orders has a row filter/);

  warehouse.tables[KEEPER] = { columns: [{}, { mask: { function_name: 'p.s.f' } }] };
  expect(await problem()).toMatch(/p.sales.orders has a column mask/);

  // biome-ignore lint/suspicious/noTemplateCurlyInString: Spark would expand it.
  expect(await problem('p.team.${x}')).toMatch(/cannot be quoted safely/);
  expect(scans()).toEqual([]);

  warehouse.tables[KEEPER] = { columns: [{}] };
  const exempt = { policy_type: 'POLICY_TYPE_COLUMN_MASK', except_principals: [PRINCIPAL] };

  expect(await withPolicy(exempt)).toBeUndefined();
  expect(await withPolicy({ policy_type: 'POLICY_TYPE_GRANT' })).toBeUndefined();
});

test('a scan that is refused for the name of a column is not recorded as having run', async () => {
  const { warehouse, project } = await comparingWarehouse();
  const { config, sources } = await project.context();
  const answer = warehouse.hive.answer;
  const recorded = [];

  warehouse.hive.answer = (text) =>
    text.includes('DESCRIBE QUERY') ? { ...answer(text), rows: [[`\${x}`, 'int']] } : answer(text);

  const names = { copy: parseTableName(COPIES[0]), keeper: parseTableName(KEEPER) };
  const request = { ...names, renames: [], recordScan: async (scan) => recorded.push(scan) };
  const { problem } = await sources.compareRows(config.sources[0], request, watcher);

  expect(problem).toMatch(/cannot be quoted safely/);
  expect(recorded).toEqual([]);
});

test.each([
  ['hidden', () => undefined],
  ['denied', ({ statement }) => statement?.text.includes('query.history') && denial('history')],
])(
  'a recorded scan is no use where the history is %s, and other reads still are',
  async (_, fault) => {
    const scanned = ['scanned', 'audited', 'earlier', 'by_another', 'by_a_job', 'fed'];
    const estate = estateOf(...[...scanned, 'unscanned'].map((table) => `c.s.${table}`));
    const own = { user: PRINCIPAL, sql: '<REDACTED>', columns: [['id']] };

    estate
      .event('c.s.scanned', null, own)
      .event('c.s.earlier', null, { ...own, at: RECENTLY - HOUR })
      .event('c.s.by_another', null, { ...own, user: 'ann' })
      .event('c.s.by_a_job', null, { ...own, by: ['JOB', '7'] })
      .event('c.s.fed', 'c.s.unscanned', { ...own, columns: [] })
      .event('c.s.unscanned', null, own);
    credential(estate, 'c.s.audited', PRINCIPAL, { at: RECENTLY });

    const warehouse = await FakeWarehouse.start(estate);
    const project = new Project().useWarehouse(warehouse);
    warehouse.intercept = (call) =>
      (call.method === 'ExecuteStatement' && fault(call)) || undefined;

    await putOwnScan((await project.store()).db, {
      id: 'scan',
      principal: PRINCIPAL.toUpperCase(),
      tables: scanned.map((table) => `C.s.${table}`),
      from: RECENTLY - 5000,
      to: RECENTLY - 1000,
    });
    await project.harvest();

    const tables = await project.everyTable();
    const unread = tables.filter(({ read_by, last_read }) => read_by.length === 0 && !last_read);

    expect(unread.map(({ full_name }) => full_name)).toEqual(['c.s.audited', 'c.s.scanned']);
    expect(unread.filter(({ usage }) => usage?.reads > 0)).toEqual([]);
  },
);

test('a scan from another store is known by the mark on its text', async () => {
  const estate = estateOf('c.s.a').event('c.s.a', null, {
    user: 'other',
    sql: '/* lakemap */ SELECT count(*) FROM c.s.a',
    columns: [['id']],
  });
  credential(estate, 'c.s.a', 'other', { at: RECENTLY });

  const project = new Project();
  await project.seed(estate);

  expect(await project.json('show', 'c.s.a')).toMatchObject({ read_by: [], last_read: null });
});
