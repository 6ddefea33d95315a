import { afterAll, expect, test, vi } from 'vitest';

// The config's schema is built from the registry as it loads, so this file loads a copy of its own.
vi.resetModules();
afterAll(() => void vi.resetModules());

const { NO_FILTERS } = await import('../../src/model/filters.js');
const { inventoryProbe } = await import('../../src/model/probe.js');
const { commonKeys, toCommonSettings, toSqlSettings } = await import(
  '../../src/sources/common-keys.js'
);
const { SOURCE_DEFINITIONS } = await import('../../src/sources/registry.js');

const readable = { state: 'readable' };
const described = {
  owner: null,
  comment: null,
  createdAt: null,
  createdBy: null,
  updatedAt: null,
  updatedBy: null,
};

const RECORDS = [
  { kind: 'catalogs', name: { catalog: 'toys' }, content: described },
  {
    kind: 'tables',
    name: { catalog: 'toys', schema: 'box', table: 'bricks' },
    content: {
      ...described,
      type: 'MANAGED',
      format: null,
      storagePath: null,
      columns: [{ name: 'colour', type: 'string', nullable: true }],
    },
  },
];

SOURCE_DEFINITIONS.push({
  type: 'toy',
  platform: 'toy',
  keys: commonKeys.prefault({}),

  configure: (keys, context) => ({
    ...toCommonSettings(keys, context),
    id: context.name ?? 'toy',
    type: 'toy',
    place: 'memory',
    reads: { filters: NO_FILTERS, sql: toSqlSettings(keys) },
    secrets: [],
    concurrency: 1,
    urns: { platform: 'toy', env: 'PROD', lowerCase: false },
    advice: { onHiddenCatalog: () => 'put it back', onEmpty: 'Fill the box.' },

    open: async () => ({
      probe: async () => inventoryProbe({ access: { catalogs: readable, tables: readable } }),

      async *readInventory({ kind }, after) {
        if (!after) yield { items: RECORDS.filter((record) => record.kind === kind), cursor: [''] };
      },
    }),
  }),
});

const { Project } = await import('../support/project.js');

test('a source that is only registered is checked, harvested and shown', async () => {
  const project = new Project().configure({ sources: [{ type: 'toy' }] });

  expect((await project.cli('doctor')).code).toBe(0);
  expect(await project.harvest()).toMatchObject({ status: 'complete' });

  const { stdout } = await project.cli('show', 'toys.box.bricks', '--format', 'json');

  expect(JSON.parse(stdout)).toMatchObject({ columns: [{ name: 'colour' }] });
});

test('a source on a platform that no sink can name is refused where there is a sink', () => {
  const sinks = [{ type: 'file', config: { filename: 'out.json' } }];
  const project = new Project().configure({ sources: [{ type: 'toy' }], sinks });

  expect(() => project.config()).toThrow('sinks: no sink can publish toy, whose type is toy.');
});
