import { DAY_MS, HOUR_MS } from '../model/time.js';
import type { ExportBuilder } from './export-builder.js';

const EXAM_METRICS = `version: 1.1
comment: Exam outcomes, as the school reports them.
source: school.gold.fact_exam_results
joins:
  - name: schools
    source: gold.dim_schools
    on: source.school_id = schools.school_id
dimensions:
  - name: subject
    expr: source.subject
  - name: school
    expr: schools.school_name
    display_name: School
    synonyms: [academy, college]
  - name: academic_year
    expr: academic_year
measures:
  - name: entries
    expr: COUNT(result_id)
  - name: passes
    expr: COUNT(result_id) FILTER (WHERE score >= 40)
    comment: Results of 40 marks or more.
  - name: pass_rate
    expr: MEASURE(passes) / MEASURE(entries)
    format: { type: percentage, decimal_places: { type: exact, places: 1 } }
  - name: three_year_mean
    expr: AVG(score)
    window:
      - { order: academic_year, range: trailing 3, semiadditive: last }
`;

const METRIC_COLUMNS = [
  'subject string',
  'school string',
  'academic_year int',
  'entries bigint',
  'passes bigint',
  'pass_rate double',
  'three_year_mean double',
];

/** Recurring queries, with who runs each and how often. */
const RECURRING_QUERIES: [user: string, everyDays: number, sql: (turn: number) => string][] = [
  [
    'dashboards',
    1,
    (turn) =>
      `SELECT subject, MEASURE(pass_rate) FROM school.gold.exam_metrics WHERE academic_year = ${2020 + (turn % 5)} GROUP BY ALL`,
  ],
  [
    'analytics',
    2,
    (turn) =>
      `SELECT s.year_group, avg(a.attendance_rate)\nFROM school.gold.fact_attendance_agg a\nJOIN school.gold.dim_students s USING (student_id)\nWHERE s.school_id = 'S${100 + turn}'\nGROUP BY 1`,
  ],
  ['reporting', 7, () => 'SELECT school_name, phase FROM school.gold.school_directory'],
  ['analytics', 10, () => 'SELECT count(*) FROM exam_scores'],
];

const DAYS_OF_HISTORY = 28;

/** A metric view, and four weeks of statements that left no lineage. */
export function addUsage(estate: ExportBuilder): ExportBuilder {
  estate.table('school.gold.exam_metrics', METRIC_COLUMNS, {
    type: 'METRIC_VIEW',
    owner: 'data_platform',
    view: EXAM_METRICS,
  });

  for (const [user, everyDays, sql] of RECURRING_QUERIES) {
    for (let daysAgo = 0; daysAgo < DAYS_OF_HISTORY; daysAgo += everyDays) {
      estate.statement(sql(daysAgo), { user, at: estate.now - daysAgo * DAY_MS - HOUR_MS });
    }
  }

  return estate.statement(
    'INSERT INTO school.team_analytics.school_info (establishment_id, schoolname)\nSELECT school_id, school_name FROM school.gold.dim_schools',
    { user: 'analytics', at: estate.now - 3 * DAY_MS },
  );
}
