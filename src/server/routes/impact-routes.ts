import { z } from 'zod';
import type { CachedRun } from '../../cache/run-cache.js';
import { groupByOwner, ImpactByOwner } from '../../features/impact/by-owner-report.js';
import { IMPACT_GRID } from '../../features/impact/impact-files.js';
import { ImpactReport, reportImpact } from '../../features/impact/impact-report.js';
import { proposeChange } from '../../features/impact/propose.js';
import type { Api } from '../api.js';
import { downloadCsv } from '../responses.js';
import { requireNode } from './lookup.js';
import { name } from './parameters.js';

const ImpactQuery = z.object({
  name: name.describe('A table or a location. The parameter may also be called `table`.'),
  column: name.optional(),
});

const ALIASES = { table: 'name' };

export function addImpactRoutes(api: Api): void {
  api.add('GET /impact', {
    summary: 'What breaks if a table, or one of its columns, is dropped',
    query: ImpactQuery.extend({ format: z.enum(['csv', 'json']).default('json') }),
    aliases: ALIASES,
    answer: ImpactReport,
    async handle({ latest, query }) {
      const report = await readImpact(latest, query);

      return query.format === 'csv'
        ? downloadCsv('lakemap-impact.csv', IMPACT_GRID, [report])
        : report;
    },
  });

  api.add('GET /impact/by-owner', {
    summary: 'The same, summed up and grouped by whom to tell',
    query: ImpactQuery,
    aliases: ALIASES,
    answer: ImpactByOwner,
    handle: async ({ latest, query }) => groupByOwner(await readImpact(latest, query)),
  });
}

async function readImpact(
  latest: CachedRun,
  { name, column }: z.infer<typeof ImpactQuery>,
): Promise<ImpactReport> {
  return reportImpact(latest.view, proposeChange(await requireNode(latest, name), column));
}
