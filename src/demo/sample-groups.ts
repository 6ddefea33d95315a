import type { ExportBuilder } from './export-builder.js';

/** Adds the members of the groups that the sample's grants name. */
export function addGroups(estate: ExportBuilder): ExportBuilder {
  return estate
    .group('data_platform', 'platform-1@example.com')
    .group('data_engineering', 'engineer-1@example.com', 'engineer-2@example.com', 'data_platform')
    .group('forecasting', 'forecaster-1@example.com', 'forecaster-2@example.com')
    .group('analytics_team', 'analyst-1@example.com', 'analyst-2@example.com', 'forecasting')
    .group('reporting_team', 'reporter-1@example.com', 'analyst-2@example.com');
}
