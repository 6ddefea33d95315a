import type { ExportBuilder } from './export-builder.js';

export const TAGS: [tagged: string, key: string, value?: string][] = [
  ['school', 'domain', 'education'],
  ['school.gold', 'tier', 'gold'],
  ['school.gold.dim_students', 'certified'],
  ['school.gold.dim_students', 'retention', '7 years'],
  ['school.team_reporting.assessment_results', 'retention', 'until the inspection'],
  ['school.gold.dim_students.first_name', 'class.name'],
  ['school.gold.dim_students.last_name', 'class.name'],
  ['school.gold.dim_students.date_of_birth', 'pii', 'high'],
];

/** Primary keys, and then foreign keys, which have a parent. */
export const KEYS: [table: string, columns: string[], parent?: string][] = [
  ['school.gold.dim_students', ['student_id', 'valid_from']],
  ['school.gold.dim_schools', ['school_id']],
  ['school.gold.dim_students', ['school_id'], 'school.gold.dim_schools'],
  ['school.gold.fact_exam_results', ['school_id'], 'school.gold.dim_schools'],
];

export function addGovernance(estate: ExportBuilder): void {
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

  for (const tag of TAGS) estate.tag(...tag);

  for (const [table, columns, parent] of KEYS) {
    if (parent) estate.foreignKey(table, columns, parent);
    else estate.primaryKey(table, ...columns);
  }
}

/** Adds the members of the groups that the sample's grants name. */
export function addGroups(estate: ExportBuilder): ExportBuilder {
  return estate
    .group('data_platform', 'platform-1@example.com')
    .group('data_engineering', 'engineer-1@example.com', 'engineer-2@example.com', 'data_platform')
    .group('forecasting', 'forecaster-1@example.com', 'forecaster-2@example.com')
    .group('analytics_team', 'analyst-1@example.com', 'analyst-2@example.com', 'forecasting')
    .group('reporting_team', 'reporter-1@example.com', 'analyst-2@example.com');
}
