import { DAY_MS, isoTime } from '../model/time.js';
import type { ExportBuilder } from './export-builder.js';
import { columnsOf } from './sample-tables.js';

const REGION = 'eu-west-2';
const LAKE_ACCOUNT = '111122223333';
const RESEARCH_ACCOUNT = '444455556666';

/** A foreign table whose columns Unity Catalog has not synced. It has three aliases. */
export const FEDERATED_TABLE = 'aws_lake.landing.raw_schools';

const INSPECTIONS = ['school_id string', 'inspected_on date', 'rating string', 'report_url string'];

/** Two Glue accounts, one sharing with the other, and a foreign catalog over the first. */
export function addAws(estate: ExportBuilder): ExportBuilder {
  const saved = (name: string, reply: object): void => {
    estate.file(`glue/${REGION}/${name}.json`, reply);
  };

  saved('databases', {
    DatabaseList: [
      { Name: 'landing', CatalogId: LAKE_ACCOUNT, Description: 'Files from the schools.' },
      {
        Name: 'shared',
        CatalogId: RESEARCH_ACCOUNT,
        Description: 'What the lake shares with research.',
      },
    ],
  });
  saved('tables-landing', { TableList: landingTables(estate.now) });
  saved('tables-shared', { TableList: [resourceLink()] });
  saved('jobs', { Jobs: [inspectionsJob()] });

  return addForeignCatalog(estate);
}

function landingTables(now: number): object[] {
  const table = (Name: string, columns: string[], Location?: string): object => ({
    Name,
    DatabaseName: 'landing',
    CatalogId: LAKE_ACCOUNT,
    Owner: 'data_engineering',
    TableType: Location ? 'EXTERNAL_TABLE' : 'VIRTUAL_VIEW',
    UpdateTime: isoTime(now - 70 * DAY_MS),
    StorageDescriptor: {
      Location,
      Columns: columns
        .map((column) => column.split(' '))
        .map(([name, type]) => ({ Name: name, Type: type })),
    },
  });

  const athenaView = {
    originalSql:
      'SELECT school_id, max(inspected_on) AS inspected_on\nFROM inspections\nGROUP BY school_id',
    catalog: 'awsdatacatalog',
    schema: 'landing',
  };

  return [
    table('raw_schools', columnsOf('bronze.raw_schools'), 's3://school-lake/bronze/raw_schools/'),
    table('inspections', INSPECTIONS, 's3://school-lake/landing/inspections/'),
    {
      ...table('last_inspected', INSPECTIONS.slice(0, 2)),
      ViewOriginalText: `/* Presto View: ${btoa(JSON.stringify(athenaView))} */`,
    },
  ];
}

function resourceLink(): object {
  return {
    Name: 'schools',
    DatabaseName: 'shared',
    CatalogId: RESEARCH_ACCOUNT,
    TargetTable: { CatalogId: LAKE_ACCOUNT, DatabaseName: 'landing', Name: 'raw_schools' },
  };
}

function inspectionsJob(): object {
  return {
    Name: 'load-inspections',
    Role: `arn:aws:iam::${LAKE_ACCOUNT}:role/glue-jobs`,
    CodeGenConfigurationNodes: {
      reports: { S3CsvSource: { Name: 'Reports', Paths: ['s3://school-landing/inspections/'] } },
      schools: { S3CatalogSource: { Name: 'Schools', Database: 'landing', Table: 'raw_schools' } },
      join: { Join: { Name: 'Known schools', Inputs: ['reports', 'schools'] } },
      write: {
        S3CatalogTarget: {
          Name: 'Write',
          Inputs: ['join'],
          Database: 'landing',
          Table: 'inspections',
        },
      },
    },
  };
}

function addForeignCatalog(estate: ExportBuilder): ExportBuilder {
  const foreign = { type: 'FOREIGN', format: 'PARQUET', owner: 'data_platform' };

  return estate
    .add('catalogs', { catalog_name: 'aws_lake', catalog_owner: 'data_platform' })
    .table(FEDERATED_TABLE, [], foreign)
    .table('aws_lake.landing.inspections', [], foreign)
    .file('rest/catalogs.json', [
      { name: 'aws_lake', catalog_type: 'FOREIGN_CATALOG', connection_name: 'lake_glue' },
      { name: 'school', catalog_type: 'MANAGED_CATALOG' },
    ])
    .file('rest/connections.json', [
      {
        name: 'lake_glue',
        connection_type: 'GLUE',
        options: { aws_region: REGION, aws_account_id: LAKE_ACCOUNT },
      },
    ]);
}
