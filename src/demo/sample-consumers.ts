import { DAY_MS, isoTime } from '../model/time.js';
import { type EventDetails, type ExportBuilder, WORKSPACE_ID } from './export-builder.js';

/** The column that the demo proposes to drop. Each way of depending on a column has an example. */
export const SHOWCASE_COLUMN = { table: 'school.gold.dim_students', column: 'school_id' };

const STUDENTS = SHOWCASE_COLUMN.table;

/** The service principal that runs the nightly load. Events give it by its application id. */
const LOADER = {
  principal_id: '7001',
  application_id: '00000000-0000-4000-8000-000000007001',
  display_name: 'nightly-loader',
};

const JOBS: [id: string, name: string, owner: string, everyDays: number][] = [
  ['nightly-load', 'Nightly load', 'engineer-1@example.com', 1],
  ['weekly-reports', 'Weekly reports', 'reporter-1@example.com', 7],
  ['funding-return', 'Funding return', 'analyst-1@example.com', 7],
];

const DASHBOARDS = {
  enrolment: 'Enrolment by school',
  inclusion: 'Inclusion',
  outcomes: 'Exam outcomes',
};

const QUERIES: [id: string, name: string, owner: string][] = [
  ['persistent-absence', 'Persistent absence', 'analyst-2@example.com'],
  ['census-return', 'Census return', 'reporter-1@example.com'],
];

/** Who reads the students, and which columns. Lineage has none for `outcomes`. */
const READS: [by: [string, string], user: string, columns: string[]][] = [
  [['DASHBOARD_V3', 'enrolment'], 'reporter-1@example.com', ['school_id', 'year_group']],
  [['DASHBOARD_V3', 'inclusion'], 'analyst-2@example.com', ['is_sen', 'year_group']],
  [['DASHBOARD_V3', 'outcomes'], 'analyst-1@example.com', []],
  [['NOTEBOOK', 'grade-model'], 'forecaster-1@example.com', ['student_id', 'school_id']],
];

const FREE_MEALS = `INSERT OVERWRITE school.team_analytics.free_meals
SELECT d.local_authority, count_if(s.fsm_eligible)
FROM ${STUDENTS} s
JOIN school.gold.dim_schools d ON d.school_id = s.school_id
GROUP BY d.local_authority`;

/** Names the sample's jobs and dashboards, and gives them a past. */
export function addConsumers(estate: ExportBuilder): ExportBuilder {
  addNames(estate);
  addUsesOfColumn(estate);
  addEarlierRuns(estate);

  return estate;
}

function addNames(estate: ExportBuilder): void {
  const listed = { workspace_id: WORKSPACE_ID, change_time: isoTime(estate.now - 90 * DAY_MS) };

  for (const [job_id, name, creator_user_name] of JOBS)
    estate.add('jobs', { ...listed, job_id, name, creator_user_name, trigger: '{"paused":false}' });

  estate
    .add('pipelines', { ...listed, pipeline_id: 'dimensions', name: 'Dimensions', run_as: '7002' })
    .add('alerts')
    .add('workspaces_latest', {
      workspace_id: WORKSPACE_ID,
      workspace_url: 'https://school.example.com/',
    })
    .add('principals_latest', LOADER, { principal_id: '7002', email: 'engineer-2@example.com' })
    .add('audit')
    .add('table_share_usage')
    .file(
      'rest/dashboards.json',
      Object.entries(DASHBOARDS).map(([dashboard_id, display_name]) => ({
        dashboard_id,
        display_name,
      })),
    )
    .file(
      'rest/queries.json',
      QUERIES.map(([id, display_name, owner_user_name]) => ({ id, display_name, owner_user_name })),
    )
    .file('rest/genie_spaces.json', []);
}

/** A view only filters on the column, and a job only joins on it, so no column lineage shows them. */
function addUsesOfColumn(estate: ExportBuilder): void {
  const funding: EventDetails = {
    by: ['JOB', 'funding-return'],
    user: 'analyst-1@example.com',
    sql: FREE_MEALS,
  };
  const freeMeals = 'school.team_analytics.free_meals';

  estate
    .table('school.team_reporting.hillside_roll', ['student_id string', 'year_group int'], {
      owner: 'reporting_team',
      alteredAt: estate.now - 2 * DAY_MS,
      view: `SELECT student_id, year_group\nFROM ${STUDENTS}\nWHERE school_id = 'S100'`,
    })
    .table(freeMeals, ['local_authority string', 'eligible bigint'], {
      owner: 'analytics_team',
      alteredAt: estate.now - 20 * DAY_MS,
    })
    .event(STUDENTS, freeMeals, { ...funding, columns: [['fsm_eligible', 'eligible']] })
    .event('school.gold.dim_schools', freeMeals, {
      ...funding,
      columns: [['local_authority', 'local_authority']],
    });

  for (const [by, user, names] of READS) {
    for (const daysAgo of [0, 1, 2]) {
      const at = estate.now - daysAgo * DAY_MS + 1000;

      estate.event(STUDENTS, null, { by, user, at, columns: names.map((name) => [name]) });
    }
  }
}

/** Repeats what each job and pipeline did between tables in its last run. */
function addEarlierRuns(estate: ExportBuilder): void {
  const lastRuns = estate.described.events.filter(
    ({ source, at, by }) =>
      at === undefined && !source?.includes('/') && ['JOB', 'PIPELINE'].includes(by?.[0] ?? ''),
  );

  for (const { source, target, by, columns } of lastRuns) {
    const [, , owner, everyDays = 1] = JOBS.find(([id]) => id === by?.[1]) ?? [];
    const user = everyDays === 1 ? LOADER.application_id : owner;

    for (const run of [1, 2]) {
      const at = estate.now - run * everyDays * DAY_MS;

      estate.event(source, target, { by, user, columns, at });
    }
  }
}
