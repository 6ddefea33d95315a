import { DAY_MS, dayOf, HOUR_MS } from '../model/time.js';
import { ExportBuilder, type SampleTableOptions } from './export-builder.js';
import { addAws } from './sample-aws.js';
import { addConsumers } from './sample-consumers.js';
import { addGovernance, addGroups } from './sample-governance.js';
import { addLineage } from './sample-lineage.js';
import { columnsOf, SAMPLE_TABLES, type SampleTable } from './sample-tables.js';
import { addUsage } from './sample-usage.js';

/** The table that the demo points users to. It has keys, tags, grants, consumers and lineage. */
export const SHOWCASE_TABLE = 'school.gold.dim_students';

/** The schemas of the catalog `school`. */
export const SCHEMAS: [name: string, owner: string, daysOld: number, comment: string][] = [
  ['bronze', 'data_engineering', 60, 'Files as they arrive.'],
  ['silver', 'data_engineering', 30, 'Cleaned and typed.'],
  ['gold', 'data_platform', 3, 'Curated, for everyone to build on.'],
  ['team_analytics', 'analytics_team', 20, "The analytics team's own tables."],
  ['team_reporting', 'reporting_team', 25, "The reporting team's own tables."],
];

const STUDENT_DATA = 'team_analytics.student_data';

/** Forgotten copies. Those with a `width` of -1 lack the original's last column. */
const COPIES: [name: string, of: SampleTable, owner: string, daysOld: number, width?: -1][] = [
  ['sandbox.forecasting.exam_scores', 'team_analytics.exam_scores', 'analytics_team', 200],
  ['sandbox.migration.exam_scores', 'team_analytics.exam_scores', 'data_engineering', 120, -1],
  ['sandbox.census.pupils', 'team_reporting.pupils', 'reporting_team', 45, -1],
  ['sandbox.forecasting.student_data', STUDENT_DATA, 'analytics_team', 150],
  ['school.team_analytics.student_data_backup', STUDENT_DATA, 'analytics_team', 300],
];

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
  return addAws(addGroups(addConsumers(addUsage(sampleEstate(now)))));
}

/** The sample's Unity Catalog tables, grants and lineage, without AWS, groups, usage or names of consumers. */
export function sampleEstate(now: number): ExportBuilder {
  const estate = new ExportBuilder(now - HOUR_MS);

  addTables(estate);
  addCopies(estate);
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

/** Adds forgotten copies, and one alias of another table's files, which must not count as a copy. */
function addCopies(estate: ExportBuilder): void {
  for (const [name, original, owner, daysOld, width] of COPIES) {
    const alteredAt = estate.now - daysOld * DAY_MS;

    estate.table(name, columnsOf(original).slice(0, width), { owner, alteredAt });
  }

  estate.table('sandbox.migration.attendance_files', columnsOf('bronze.raw_attendance'), {
    owner: 'data_engineering',
    path: 's3a://school-lake/bronze/raw_attendance/',
    comment: `Registered for a trial on ${dayOf(estate.now - 100 * DAY_MS)}.`,
    alteredAt: estate.now - 100 * DAY_MS,
  });
}
