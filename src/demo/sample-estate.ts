import { DAY_MS, dayOf, HOUR_MS } from '../model/time.js';
import { ExportBuilder, type SampleTableOptions } from './export-builder.js';
import { addAws } from './sample-aws.js';
import { addBilling } from './sample-billing.js';
import { addConsumers } from './sample-consumers.js';
import { addCopies, TEAMS } from './sample-copies.js';
import { addGovernance, addGroups } from './sample-governance.js';
import { addLineage } from './sample-lineage.js';
import { addSizes } from './sample-sizes.js';
import { columnsOf, SAMPLE_TABLES, type SampleTable } from './sample-tables.js';
import { addUsage } from './sample-usage.js';

/** The table that the demo points users to. It has keys, tags, grants, consumers and lineage. */
export const SHOWCASE_TABLE = 'school.gold.dim_students';

/** The schemas of the catalog `school`. */
export const SCHEMAS: [name: string, owner: string, daysOld: number, comment: string][] = [
  ['bronze', 'data_engineering', 60, 'Files as they arrive.'],
  ['silver', 'data_engineering', 30, 'Cleaned and typed.'],
  ['gold', 'data_platform', 3, 'Curated, for everyone to build on.'],
  [
    'team_analytics',
    'analytics_team',
    TEAMS.team_analytics.daysOld,
    "The analytics team's own tables.",
  ],
  [
    'team_reporting',
    'reporting_team',
    TEAMS.team_reporting.daysOld,
    "The reporting team's own tables.",
  ],
];

const DAYS_OF_PIPELINE = 500;

const DETAILS: Partial<Record<SampleTable, SampleTableOptions>> = {
  'gold.dim_students': {
    comment: 'One row for each version of a student.',
    columnComments: {
      is_sen: 'Has special educational needs.',
      fsm_eligible: 'Eligible for free school meals.',
    },
  },
  'gold.dim_schools': { comment: 'One row for each school.' },
  'gold.fact_exam_results': {
    comment: 'One row for each exam sat.',
    partitionedBy: ['academic_year'],
  },
  'gold.fact_attendance_agg': {
    comment: 'Attendance by student and term.',
    partitionedBy: ['term'],
  },
};

/** The demo's sample: a school's lakehouse, as an export. All of its times are before `now`. */
export function sampleLakehouse(now: number): ExportBuilder {
  return addAws(addBilling(addSizes(addGroups(addConsumers(addUsage(sampleEstate(now)))))));
}

/** The sample's Unity Catalog tables, grants and lineage, without AWS, groups, usage or names of consumers. */
export function sampleEstate(now: number): ExportBuilder {
  const estate = new ExportBuilder(now - HOUR_MS);

  addTables(estate);
  addCopies(estate);
  addAlias(estate);
  addGovernance(estate);
  addLineage(estate);

  return estate;
}

function addTables(estate: ExportBuilder): void {
  estate.add(
    'catalogs',
    {
      catalog_name: 'school',
      catalog_owner: 'data_platform',
      comment: 'Students, schools, exams and attendance.',
    },
    { catalog_name: 'sandbox', catalog_owner: 'data_platform', comment: 'Anyone may write here.' },
    { catalog_name: 'system', catalog_owner: 'System user' },
  );

  for (const [schema, owner, daysOld, comment] of SCHEMAS) {
    estate.add('schemata', {
      catalog_name: 'school',
      schema_name: schema,
      schema_owner: owner,
      comment,
    });

    for (const table of SAMPLE_TABLES.filter((name) => name.startsWith(`${schema}.`))) {
      const path = schema === 'bronze' ? `s3://school-lake/${table.replace('.', '/')}` : undefined;

      estate.table(`school.${table}`, columnsOf(table), {
        owner,
        path,
        createdAt: estate.now - (schema in TEAMS ? daysOld : DAYS_OF_PIPELINE) * DAY_MS,
        alteredAt: estate.now - daysOld * DAY_MS,
        ...DETAILS[table],
      });
    }
  }

  estate.table(
    'school.gold.school_directory',
    ['school_id string', 'school_name string', 'phase string'],
    {
      owner: 'data_platform',
      comment: 'The directory without addresses, for outside partners.',
      alteredAt: estate.now - 40 * DAY_MS,
      view: 'SELECT school_id, school_name, phase\nFROM school.team_reporting.school_directory',
    },
  );

  estate.table(
    'school.gold.__materialization_mat_7c1e0a52_attendance_1',
    columnsOf('gold.fact_attendance_agg'),
  );
  estate.table('school.information_schema.tables', ['table_name string'], { type: 'VIEW' });
}

/** A second name for another table's files, which must not count as a copy. */
function addAlias(estate: ExportBuilder): void {
  estate.table('sandbox.migration.attendance_files', columnsOf('bronze.raw_attendance'), {
    owner: 'data_engineering',
    path: 's3a://school-lake/bronze/raw_attendance/',
    comment: `Registered for a trial on ${dayOf(estate.now - 100 * DAY_MS)}.`,
    alteredAt: estate.now - 100 * DAY_MS,
  });
}
