import { z } from 'zod';
import { isCommitted, listRuns } from '../../engine/runs.js';
import { CHANGE_GRID, ChangeKind, changeRows } from '../../features/changes/change-rows.js';
import {
  byKind,
  type ChangesByKind,
  ChangesPage,
  reportChangesPage,
} from '../../features/changes/changes-page-report.js';
import { DiffReport, reportDiff, spanOf } from '../../features/changes/diff-report.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import { downloadCsv } from '../responses.js';
import { requireNode, requireRun } from './lookup.js';
import { name, PageQuery, RunPath, text } from './parameters.js';

export function addChangeRoutes(api: Api): void {
  api.add('GET /diff', {
    summary: 'What changed between two runs',
    query: z.object({
      from: z.coerce.number().int().min(0).optional().describe('By default, the run before `to`.'),
      to: z.coerce.number().int().min(1).optional().describe('By default, the last run.'),
      upstream_of: name.optional(),
      format: z.enum(['csv', 'json']).default('json'),
    }),
    answer: DiffReport,
    async handle({ query, latest, store: { db } }) {
      const span = spanOf(await listRuns(db), query);
      const later = { ...latest, view: { db, run: span.to } };

      const start = query.upstream_of ? await requireNode(later, query.upstream_of) : undefined;
      const report = await reportDiff(db, span, start?.node);

      return query.format === 'csv'
        ? downloadCsv('lakemap-diff.csv', CHANGE_GRID, changeRows(report))
        : report;
    },
  });

  api.add('GET /runs/{id}/changes', {
    summary: 'How many changes of each kind a run made, and a page of one kind',
    params: RunPath,
    query: PageQuery.extend({ kind: ChangeKind.optional(), q: text().optional() }),
    answer: ChangesPage,
    async handle({ params: { id }, query, latest, store: { db } }) {
      const runs = await listRuns(db);
      if (!isCommitted(requireRun(runs, id)))
        throw refusal(409, `Run ${id} did not commit, so it changed nothing.`);

      const span = spanOf(runs, { to: id });

      if (span.from === 0 && runs.at(-1)?.id !== 1) {
        throw refusal(
          409,
          `The run before run ${id} is no longer kept, so there is nothing to compare it with.`,
        );
      }

      const compare = async (): Promise<ChangesByKind> => byKind(await reportDiff(db, span));

      return reportChangesPage(await latest.remember('changes', compare, String(id)), query);
    },
  });
}
