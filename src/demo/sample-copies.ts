import { DAY_MS } from '../model/time.js';
import type { ExportBuilder } from './export-builder.js';
import { byPosition, columnsOf, type SampleTable } from './sample-tables.js';

/** How many days ago each team made its tables, and from which notebook. */
export const TEAMS = {
  team_analytics: { daysOld: 80, notebook: 'analytics-prep', user: 'analyst-1@example.com' },
  team_reporting: { daysOld: 70, notebook: 'reporting-setup', user: 'reporter-1@example.com' },
};

/** Each team copied what it needed once, and gave the columns names of its own. */
const TEAM_COPIES: [copy: SampleTable, of: SampleTable][] = [
  ['team_analytics.student_data', 'silver.students'],
  ['team_analytics.exam_scores', 'silver.exam_results'],
  ['team_analytics.student_attendance', 'silver.attendance'],
  ['team_reporting.school_directory', 'silver.schools'],
  ['team_reporting.assessment_results', 'silver.exam_results'],
  ['team_reporting.attendance_register', 'silver.attendance'],
];

const BACKUP = 'school.team_analytics.student_data_backup';

/** Adds copies with each verdict of the clean-up plan, and several of its holds. */
export function addCopies(estate: ExportBuilder): void {
  addTeamCopies(estate);
  addClones(estate);

  // Nothing recorded how these two were made.
  estate
    .table('sandbox.forecasting.exam_scores', columnsOf('team_analytics.exam_scores'), {
      owner: 'analytics_team',
      alteredAt: estate.now - 60 * DAY_MS,
    })
    .table('sandbox.migration.exam_scores', columnsOf('team_analytics.exam_scores').slice(0, -1), {
      owner: 'data_engineering',
      alteredAt: estate.now - 5 * DAY_MS,
    });
}

function addTeamCopies(estate: ExportBuilder): void {
  const copyForTeam = (copy: SampleTable, of: SampleTable, columns: Pair[], filter = ''): void => {
    const team = copy.startsWith('team_analytics') ? TEAMS.team_analytics : TEAMS.team_reporting;

    addProjection(estate, `school.${copy}`, `school.${of}`, { ...team, columns, filter });
  };

  for (const [copy, of] of TEAM_COPIES) copyForTeam(copy, of, byPosition(of, copy));

  copyForTeam('team_analytics.school_info', 'silver.schools', [
    ...byPosition('silver.schools', 'team_analytics.school_info').slice(0, 4),
    ['capacity', 'capacity'],
  ]);

  const pupils = byPosition('gold.dim_students', 'team_reporting.pupils').slice(0, 7);
  const premium: Pair = ['fsm_eligible', 'pupil_premium'];

  copyForTeam(
    'team_reporting.pupils',
    'gold.dim_students',
    [...pupils, premium],
    ' WHERE is_current',
  );

  const trial = { daysOld: 45, notebook: 'census-trial', user: 'reporter-1@example.com' };

  estate.table('sandbox.census.pupils', columnsOf('team_reporting.pupils').slice(0, -1), {
    owner: 'reporting_team',
    alteredAt: estate.now - trial.daysOld * DAY_MS,
  });
  addProjection(estate, 'sandbox.census.pupils', 'school.gold.dim_students', {
    ...trial,
    columns: pupils,
  });
}

/** A backup of a copy, and a shallow clone that needs the backup's files. */
function addClones(estate: ExportBuilder): void {
  const clones = [
    [BACKUP, 'DEEP', 'school.team_analytics.student_data', 65],
    ['sandbox.forecasting.student_data', 'SHALLOW', BACKUP, 40],
  ] as const;

  for (const [name, depth, source, daysOld] of clones) {
    const at = estate.now - daysOld * DAY_MS;
    const type = depth === 'DEEP' ? 'MANAGED' : 'MANAGED_SHALLOW_CLONE';

    estate
      .table(name, columnsOf('team_analytics.student_data'), {
        type,
        owner: 'analytics_team',
        alteredAt: at,
      })
      .event(source, name, {
        at,
        user: 'forecaster-1@example.com',
        sql: `CREATE TABLE ${name} ${depth} CLONE ${source}`,
        columns: byPosition('team_analytics.student_data'),
      });
  }
}

type Pair = [source: string, target: string];

function addProjection(
  estate: ExportBuilder,
  name: string,
  source: string,
  how: typeof TEAMS.team_analytics & { columns: Pair[]; filter?: string },
): void {
  const { daysOld, notebook, user, columns, filter = '' } = how;
  const selected = columns.map(([from, to]) => (from === to ? from : `${from} AS ${to}`));

  estate.event(source, name, {
    at: estate.now - daysOld * DAY_MS,
    by: ['NOTEBOOK', notebook],
    user,
    sql: `CREATE TABLE ${name} AS\nSELECT ${selected.join(', ')}\nFROM ${source}${filter}`,
    columns,
  });
}
