import { zip } from 'es-toolkit/array';

/** The sample's tables, as "name type" for each column. A `!` marks NOT NULL. */
const WRITTEN = {
  'bronze.raw_students': `StudentID string, FirstName string, LastName string, DOB string, Gender string,
    school_id string, year_group string, is_sen string, fsm_eligible string, _source_file string, _ingestion_ts timestamp`,
  'bronze.raw_schools': `school_id string, SchoolName string, phase string, local_authority string, postcode string,
    capacity string, _source_file string, _ingestion_ts timestamp`,
  'bronze.raw_exam_results': `ResultID string, StudentID string, subject string, RawScore int, grade string,
    exam_board string, exam_date string, _source_file string, _ingestion_ts timestamp`,
  'bronze.raw_attendance': `RecordID string, StudentID string, attendance_date string, session string,
    AttendanceCode string, term string, _source_file string, _ingestion_ts timestamp`,

  'silver.students': `student_id string!, first_name string, last_name string, date_of_birth date, gender string,
    school_id string, year_group int, is_sen boolean, fsm_eligible boolean`,
  'silver.schools':
    'school_id string!, school_name string, phase string, local_authority string, postcode string, capacity int',
  'silver.exam_results':
    'result_id string!, student_id string, subject string, score int, grade string, exam_board string, exam_date date',
  'silver.attendance':
    'attendance_id string!, student_id string, attendance_date date, session string, status string, term string',

  'gold.dim_students': `student_id string!, first_name string, last_name string, date_of_birth date, gender string,
    school_id string, year_group int, is_sen boolean, fsm_eligible boolean, valid_from date!, valid_to date, is_current boolean`,
  'gold.dim_schools': `school_id string!, school_name string, phase string, local_authority string, postcode string,
    capacity int, address struct<street:string,town:string>, is_current boolean`,
  'gold.fact_exam_results': `result_id string!, student_id string, school_id string, subject string, score int,
    grade string, exam_board string, exam_date date, academic_year string`,
  'gold.fact_attendance_agg':
    'student_id string!, term string!, sessions_possible int, sessions_present int, attendance_rate decimal(5,2)',

  'team_analytics.student_data': `learner_id string, given_name string, family_name string, dob date, gender string,
    establishment_id string, national_curriculum_year int, has_send boolean, pupil_premium boolean`,
  'team_analytics.school_info':
    'establishment_id string, schoolname string, phase string, local_authority string, capacity int',
  'team_analytics.exam_scores':
    'resultid string, learner_id string, subject string, mark int, result_grade string, awarding_body string, exam_date date',
  'team_analytics.student_attendance':
    'record_id string, learner_id string, attendance_date date, am_pm string, attendance_mark string',

  'team_reporting.pupils': `pupil_id string, pupil_first_name string, pupil_last_name string, pupil_dob date,
    gender string, school_id string, year_group int, pupil_premium boolean`,
  'team_reporting.school_directory':
    'school_id string, school_name string, phase string, local_authority string, postcode string',
  'team_reporting.assessment_results':
    'result_id string, pupil_id string, subject string, percentage_score int, final_grade string, exam_board string',
  'team_reporting.attendance_register':
    'recordid string, pupil_id string, attendance_date date, am_pm string, attendancecode string, half_term string',
};

export type SampleTable = keyof typeof WRITTEN;

export const SAMPLE_TABLES = Object.keys(WRITTEN) as SampleTable[];

export function columnsOf(table: SampleTable): string[] {
  return WRITTEN[table].split(/,\s+/);
}

export function namesOf(table: SampleTable): string[] {
  return columnsOf(table).map((column) => column.slice(0, column.indexOf(' ')));
}

/** Pairs columns by position, as far as the shorter table goes. */
export function byPosition(source: SampleTable, target: SampleTable = source): [string, string][] {
  const [from, to] = [namesOf(source), namesOf(target)];

  return zip(from, to).slice(0, Math.min(from.length, to.length));
}
