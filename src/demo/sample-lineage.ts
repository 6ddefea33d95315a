import { DAY_MS, dayOf } from '../model/time.js';
import type { EventDetails, ExportBuilder } from './export-builder.js';
import { byPosition, namesOf, type SampleTable } from './sample-tables.js';

type Pair = [string, string];

const NIGHTLY: Pair = ['JOB', 'nightly-load'];

/** These copy columns by position, so a column's name may change on the way. */
const PLAIN_COPIES: [SampleTable, SampleTable][] = [
  ['bronze.raw_students', 'silver.students'],
  ['bronze.raw_schools', 'silver.schools'],
  ['bronze.raw_exam_results', 'silver.exam_results'],
];

const READERS: [string, string, string[]][] = [
  ['school.gold.dim_students', 'DASHBOARD_V3', ['enrolment', 'outcomes', 'inclusion']],
  ['school.gold.fact_exam_results', 'DASHBOARD_V3', ['outcomes']],
  ['school.gold.fact_attendance_agg', 'DBSQL_QUERY', ['persistent-absence']],
  ['school.team_analytics.exam_scores', 'NOTEBOOK', ['grade-model', 'subject-trends']],
  ['school.team_analytics.student_data', 'NOTEBOOK', ['grade-model']],
  ['school.team_reporting.pupils', 'DBSQL_QUERY', ['census-return']],
  ['school.team_reporting.pupils', 'JOB', ['weekly-reports']],
];

export function addLineage(estate: ExportBuilder): void {
  addLandings(estate);

  for (const [source, target] of PLAIN_COPIES) {
    for (const daysAgo of [0, 1]) {
      estate.event(`school.${source}`, `school.${target}`, {
        ...copy(source, target),
        by: NIGHTLY,
        at: estate.now - daysAgo * DAY_MS,
      });
    }
  }

  addGold(estate);
  addTeamWork(estate);

  for (const [table, type, ids] of READERS) {
    for (const id of ids) estate.event(table, null, { by: [type, id] });
  }
}

/** Adds loads from files that belong to no table, and one job that reads a table by its path. */
function addLandings(estate: ExportBuilder): void {
  const today = dayOf(estate.now);

  for (const feed of ['students', 'schools', 'exam_results', 'attendance']) {
    estate.event(`s3://school-landing/${feed}/day=${today}`, `school.bronze.raw_${feed}`, {
      by: NIGHTLY,
    });
  }

  estate.event('school.bronze.raw_attendance', 'school.silver.attendance', {
    by: NIGHTLY,
    columns: byPosition('bronze.raw_attendance', 'silver.attendance'),
  });
  estate.event('s3a://school-lake/bronze/raw_students/', 'school.silver.students', {
    by: NIGHTLY,
    columns: [['StudentID', 'student_id']],
  });
}

function addGold(estate: ExportBuilder): void {
  const students = namesOf('silver.students');

  const merge = `MERGE INTO school.gold.dim_students d
USING school.silver.students s ON d.student_id = s.student_id AND d.is_current
WHEN MATCHED AND d.school_id <> s.school_id THEN UPDATE SET is_current = false, valid_to = current_date()
WHEN NOT MATCHED THEN INSERT (${students.join(', ')}, valid_from, is_current)
  VALUES (${students.map((name) => `s.${name}`).join(', ')}, current_date(), true)`;

  const results = `INSERT OVERWRITE school.gold.fact_exam_results
SELECT r.result_id, r.student_id, s.school_id, r.subject, r.score, r.grade, r.exam_board, r.exam_date, year(r.exam_date)
FROM school.silver.exam_results r
JOIN school.gold.dim_students s ON s.student_id = r.student_id AND s.is_current`;

  const attendance = `INSERT OVERWRITE school.gold.fact_attendance_agg
SELECT student_id, term, count(*), count_if(status = 'present'), 100 * avg(int(status = 'present'))
FROM school.silver.attendance
GROUP BY student_id, term`;

  estate
    .event('school.silver.students', 'school.gold.dim_students', {
      by: NIGHTLY,
      sql: merge,
      columns: byPosition('silver.students'),
    })
    .event('school.gold.dim_students', 'school.gold.dim_students', { by: NIGHTLY, sql: merge })
    .event('school.silver.schools', 'school.gold.dim_schools', {
      by: ['PIPELINE', 'dimensions'],
      columns: byPosition('silver.schools'),
    })
    .event('school.silver.exam_results', 'school.gold.fact_exam_results', {
      by: NIGHTLY,
      sql: results,
      columns: [...byPosition('silver.exam_results'), ['exam_date', 'academic_year']],
    })
    .event('school.gold.dim_students', 'school.gold.fact_exam_results', {
      by: NIGHTLY,
      sql: results,
      columns: [['school_id', 'school_id']],
    })
    .event('school.silver.attendance', 'school.gold.fact_attendance_agg', {
      by: NIGHTLY,
      sql: attendance,
      columns: [
        ['student_id', 'student_id'],
        ['term', 'term'],
        ['status', 'sessions_present'],
        ['status', 'attendance_rate'],
      ],
    });
}

function addTeamWork(estate: ExportBuilder): void {
  estate
    .event('school.team_reporting.school_directory', 'school.gold.school_directory', {
      columns: byPosition('team_reporting.school_directory').slice(0, 3),
    })
    // This edge's source table has since been dropped.
    .event('school.silver.schools_legacy', 'school.team_analytics.school_info', {
      by: ['NOTEBOOK', 'analytics-prep'],
      at: estate.now - 20 * DAY_MS,
    });
}

function copy(source: SampleTable, target: SampleTable): EventDetails {
  const columns = byPosition(source, target);
  const selected = columns.map(([from, to]) => (from === to ? from : `${from} AS ${to}`));

  return {
    columns,
    sql: `INSERT OVERWRITE school.${target}\nSELECT ${selected.join(', ')}\nFROM school.${source}`,
  };
}
