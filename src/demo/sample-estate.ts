import { DAY_MS, dayOf, HOUR_MS } from '../model/time.js';
import { ExportBuilder, type SampleTableOptions } from './export-builder.js';
import { addAws } from './sample-aws.js';
import { addGroups } from './sample-groups.js';
import { addLineage } from './sample-lineage.js';
import { columnsOf, SAMPLE_TABLES, type SampleTable } from './sample-tables.js';
import { addUsage } from './sample-usage.js';

/** The table that the demo points users to. It has keys, tags, grants, consumers and lineage. */
export const SHOWCASE_TABLE = 'school.gold.dim_students';

const SCHEMAS = [
  { name: 'bronze', owner: 'data_engineering', daysOld: 60, comment: 'Files as they arrive.' },
  { name: 'silver', owner: 'data_engineering', daysOld: 30, comment: 'Cleaned and typed.' },
  {
    name: 'gold',
    owner: 'data_platform',
    daysOld: 3,
    comment: 'Curated, for everyone to build on.',
  },
  {
    name: 'team_analytics',
    owner: 'analytics_team',
    daysOld: 20,
    comment: "The analytics team's own tables.",
  },
  {
    name: 'team_reporting',
    owner: 'reporting_team',
    daysOld: 25,
    comment: "The reporting team's own tables.",
  },
];

const DETAILS: Partial<Record<SampleTable, SampleTableOptions>> = {
  'gold.dim_students': {
    comment: 'One row for each version of a student.',
    columnComments: {
      fsm_eligible: 'Eligible for free school meals.',
      is_sen: 'Has special educational needs.',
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
  return addAws(addGroups(addUsage(sampleEstate(now))));
}

/** The sample's Unity Catalog tables, grants and lineage, without AWS, groups or usage. */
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

  for (const { name: schema, owner, daysOld, comment } of SCHEMAS) {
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
  const copy = (
    name: string,
    original: SampleTable,
    owner: string,
    daysOld: number,
    keep?: number,
  ): void => {
    estate.table(name, columnsOf(original).slice(0, keep), {
      owner,
      alteredAt: estate.now - daysOld * DAY_MS,
    });
  };

  copy('sandbox.forecasting.exam_scores', 'team_analytics.exam_scores', 'analytics_team', 200);
  copy('sandbox.migration.exam_scores', 'team_analytics.exam_scores', 'data_engineering', 120, -1);
  copy('sandbox.census.pupils', 'team_reporting.pupils', 'reporting_team', 45, -1);
  copy('sandbox.forecasting.student_data', 'team_analytics.student_data', 'analytics_team', 150);
  copy(
    'school.team_analytics.student_data_backup',
    'team_analytics.student_data',
    'analytics_team',
    300,
  );

  estate.table('sandbox.migration.attendance_files', columnsOf('bronze.raw_attendance'), {
    owner: 'data_engineering',
    path: 's3a://school-lake/bronze/raw_attendance/',
    comment: `Registered for a trial on ${dayOf(estate.now - 100 * DAY_MS)}.`,
    alteredAt: estate.now - 100 * DAY_MS,
  });
}

function addGovernance(estate: ExportBuilder): void {
  estate
    .grant('school', 'account users', 'USE_CATALOG', 'BROWSE')
    .grant('school', 'data_engineering', 'ALL_PRIVILEGES')
    .grant('sandbox', 'account users', 'USE_CATALOG', 'USE_SCHEMA', 'SELECT', 'CREATE_TABLE')
    .grant('school.gold', 'analytics_team', 'USE_SCHEMA', 'SELECT')
    .grant('school.gold', 'reporting_team', 'USE_SCHEMA')
    .grant('school.team_analytics', 'analytics_team', 'ALL_PRIVILEGES')
    .grant('school.team_reporting', 'reporting_team', 'ALL_PRIVILEGES')
    .grant('school.gold.dim_students', 'reporting_team', 'SELECT')
    .grant('school.gold.dim_schools', 'reporting_team', 'SELECT');

  estate
    .tag('school', 'domain', 'education')
    .tag('school.gold', 'tier', 'gold')
    .tag('school.gold.dim_students', 'certified')
    .tag('school.gold.dim_students', 'retention', '7 years')
    .tag('school.gold.dim_students.first_name', 'class.name')
    .tag('school.gold.dim_students.last_name', 'class.name')
    .tag('school.gold.dim_students.date_of_birth', 'pii', 'high');

  estate
    .primaryKey('school.gold.dim_students', 'student_id', 'valid_from')
    .primaryKey('school.gold.dim_schools', 'school_id')
    .foreignKey('school.gold.dim_students', ['school_id'], 'school.gold.dim_schools')
    .foreignKey('school.gold.fact_exam_results', ['school_id'], 'school.gold.dim_schools');
}
