import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { literal } from '../../../src/duckdb/quoting.js';
import { ALL_READERS, ORDERS, readersOf, withConsumers } from '../../support/consumer-estate.js';
import { estateOf } from '../../support/estates.js';
import { Project } from '../../support/project.js';
import { saveFiles } from '../../support/saved-files.js';
import { loadSystemTables, openDuckDb } from '../../support/system-tables.js';

const GLUE_FILES = {
  'glue/eu-west-1/databases.json': JSON.stringify({
    DatabaseList: [{ Name: 'sales', CatalogId: '111122223333' }],
  }),
};

const SAVERS = {
  'text in CSV': (estate, folder) => estate.write(folder),

  'objects in JSON': (estate, folder) =>
    saveFiles(
      Object.fromEntries(
        [...estate.rows].map(([name, rows]) => [`${name}.json`, JSON.stringify(rows)]),
      ),
      { exportFolder: folder },
    ),

  async 'structs in Parquet'(estate, folder) {
    const { connection } = await openDuckDb();
    await loadSystemTables(connection, estate);
    mkdirSync(folder);

    for (const name of estate.rows.keys())
      await connection.run(`COPY sys_${name} TO ${literal(join(folder, `${name}.parquet`))}`);
  },
};

test.each(Object.keys(SAVERS))('consumers are read from %s', async (form) => {
  const project = new Project();
  await SAVERS[form](withConsumers(), project.exportFolder);

  expect((await project.harvest()).status).toBe('complete');
  expect(await readersOf(project)).toEqual(ALL_READERS);
  expect((await project.json('show', 'shop.s.totals')).written_by).toMatchObject([
    { kind: 'job', name: 'Totals', owner: 'jo@example.com', days: 3 },
  ]);
});

test('a list needs only its id, and lineage none of the columns that name a consumer', async () => {
  const project = new Project().writeExport(estateOf(ORDERS));

  saveFiles(
    {
      'table_lineage.csv': `source_table_full_name,target_table_full_name,entity_type,entity_id\n${ORDERS},,JOB,7\n`,
      'system.lakeflow.jobs.csv': 'job_id,name\n7,Totals\n',
      'pipelines.csv': 'pipeline_id\np1\n',
      'workspaces_latest.csv': 'workspace_id\n1\n',
      'principals_latest.csv': 'principal_id\n1\n',
      'docs/notes.txt': 'Its folder is no misspelling of jobs.',
    },
    project,
  );

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect((await project.json('show', ORDERS)).read_by).toMatchObject([
    { id: '7', workspace: null, name: 'Totals', url: null },
  ]);
});

test("Glue's jobs, saved outside their folder, are not taken for Databricks'", async () => {
  const project = new Project().writeExport(estateOf(ORDERS));

  saveFiles({ ...GLUE_FILES, 'jobs.json': '{\n  "Jobs": [{"Name": "load"}]\n}' }, project);

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [
      { message: expect.stringMatching(/^jobs\.json holds Glue's jobs.*glue\/eu-west-1/) },
    ],
  });
});

test("a file of jobs beside Glue's files alone does not ask for Unity Catalog's", async () => {
  const project = saveFiles({ ...GLUE_FILES, 'jobs.csv': 'job_id,name\n7,Totals\n' });

  expect(await project.harvest()).toMatchObject({ status: 'complete', sources: ['lake/glue'] });
});
