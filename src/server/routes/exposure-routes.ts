import { z } from 'zod';
import { cachedExposure } from '../../cache/cached-reports.js';
import { EXPOSURE_GRID, taggingSql } from '../../features/exposure/exposure-files.js';
import { ExposurePage, reportExposurePage } from '../../features/exposure/exposure-page-report.js';
import { ExposureReport } from '../../features/exposure/exposure-report.js';
import type { Api } from '../api.js';
import { download, downloadCsv, streamWithList } from '../responses.js';
import { requireScan } from './lookup.js';
import { flag, PageQuery, text } from './parameters.js';

const ExposureQuery = z.object({
  all: flag.describe('Lists the columns that lack a tag, whoever can read them.'),
});

export function addExposureRoutes(api: Api): void {
  api.add('GET /exposure', {
    summary: 'Where sensitive data has spread',
    query: ExposureQuery.extend({ format: z.enum(['csv', 'json', 'sql']).default('json') }),
    answer: ExposureReport,
    async handle({ query: { all, format }, ...context }) {
      requireScan(context.latest);
      const { report } = await cachedExposure(context, all);

      if (format === 'csv')
        return downloadCsv('lakemap-exposure.csv', EXPOSURE_GRID, report.columns);
      if (format === 'sql')
        return download('lakemap-tags.sql', 'application/sql', taggingSql(report));

      return streamWithList(report, 'columns');
    },
  });

  api.add('GET /exposure/tables', {
    summary: 'A page of the same, by table',
    query: ExposureQuery.extend({
      ...PageQuery.shape,
      q: text().optional().describe('Part of the name of a table, its source or its owner.'),
    }),
    answer: ExposurePage,
    async handle({ query, ...context }) {
      requireScan(context.latest);
      const { report, tables } = await cachedExposure(context, query.all);

      return reportExposurePage(report, tables, query);
    },
  });
}
