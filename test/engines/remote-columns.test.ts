import pg from 'pg';
import { expect, test } from 'vitest';
import { addForeignCatalog, estateOf, FOREIGN } from '../support/estates.js';
import { usePostgres } from '../support/postgres.js';
import { run } from '../support/processes.js';
import { Project } from '../support/project.js';
import { storeText } from '../support/scenario.js';

const postgres = usePostgres();

const SCHEMA = `
  create role nobody login password 'remote-marker';
  create schema "Sales";
  create table "Sales"."Orders" ("ID" bigint not null, fax text, total numeric(9, 2), tags varchar(20)[]);
  alter table "Sales"."Orders" drop column fax;
  comment on column "Sales"."Orders".total is 'Governed there';
  create view "Sales"."o'brien; --" as select 1 as one;
  create table "Sales".synced (remote int);
  create table "Sales"."Twin" (a int);
  create table "Sales"."TWIN" (b int);`;

test('a foreign table is backfilled from PostgreSQL, and keeps its columns while that is down', async () => {
  const client = new pg.Client(await postgres.newDatabase());
  await client.connect();
  await client.query(SCHEMA).finally(() => client.end());

  const estate = estateOf()
    .table('pg.sales.synced', ['local int'], FOREIGN)
    .table('dw.sales.orders', [], FOREIGN);
  for (const name of ['orders', "o'brien; --", 'twin', 'dropped'])
    estate.table(`pg.sales.${name}`, [], FOREIGN);

  addForeignCatalog(estate, 'pg', 'POSTGRESQL', { database: client.database });
  addForeignCatalog(estate, 'dw', 'REDSHIFT', { database: client.database });

  // The user has no grant at all, and the URL names another database than the catalog does.
  const url = `postgres://nobody:remote-marker@127.0.0.1:${postgres.port}/postgres`;
  const federation_connection_details = {
    pg_conn: { url },
    dw_conn: { url: url.replace('postgres:', 'redshift:') },
  };
  const project = new Project().useExport({ federation_connection_details }).writeExport(estate);

  expect((await run(project, 'harvest')).code).toBe(0);

  const orders = ['ID bigint', 'total numeric(9,2)', 'tags character varying(20)[]'];
  const columns = {};
  for (const name of await project.tableNames()) columns[name] = await project.columnsOf(name);

  expect(columns).toEqual({
    'dw.sales.orders': orders,
    'pg.sales.dropped': null,
    "pg.sales.o'brien; --": ['one integer'],
    'pg.sales.orders': orders,
    'pg.sales.synced': ['local int'],
    'pg.sales.twin': null,
  });
  expect(await project.json('show', 'pg.sales.orders')).toMatchObject({
    columns_from: `postgres:${client.database}.sales.orders`,
    columns: [{ nullable: false }, { comment: null }, {}],
  });

  const before = await project.everyTable();
  await postgres.stop();

  const { status, warnings } = await project.harvest();

  expect(status).toBe('complete');
  expect(warnings.filter(({ code }) => code === 'backfill_unavailable')).toMatchObject([
    { message: expect.stringMatching(/connection dw_conn.*ECONNREFUSED/) },
    { message: expect.stringMatching(/connection pg_conn.*ECONNREFUSED/) },
  ]);
  expect(await project.everyTable()).toEqual(before);
  expect(await storeText(project)).not.toContain('marker');

  // A config that does not name the source cannot ask, and takes nothing away.
  await project
    .configure({
      sources: [{ name: 'other', type: 'export', config: { path: 'export', catalogs: ['dw'] } }],
    })
    .harvest();
  expect(await project.columnsOf('pg.sales.orders')).toEqual(orders);
});
