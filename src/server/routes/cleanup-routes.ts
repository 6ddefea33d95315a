import { difference } from 'es-toolkit/array';
import { z } from 'zod';
import { cachedPlan } from '../../cache/cached-reports.js';
import { filterPlan } from '../../features/cleanup/cleanup-report.js';
import { ownerNotes } from '../../features/cleanup/owner-notes.js';
import { CleanupPlan } from '../../features/cleanup/plan.js';
import { CLEANUP_GRID } from '../../features/cleanup/plan-csv.js';
import { PlanFilter } from '../../features/cleanup/plan-filter.js';
import {
  PlanChoices,
  PlanPage,
  reportPlanChoices,
  reportPlanPage,
} from '../../features/cleanup/plan-page-report.js';
import { cleanupSql } from '../../features/cleanup/plan-script.js';
import { decide } from '../../features/decisions/decide.js';
import { Decision, reportDecisions } from '../../features/decisions/decisions-report.js';
import { Choice, deleteDecisions, listDecisions } from '../../features/decisions/store.js';
import { readTables } from '../../features/inventory/store/tables.js';
import { tableKey } from '../../features/inventory/table-key.js';
import { toCsv } from '../../text/csv.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import { download } from '../responses.js';
import { name, PageQuery, text } from './parameters.js';

const FILES = {
  csv: ['csv', 'text/csv', (plan) => toCsv([CLEANUP_GRID.headings, ...CLEANUP_GRID.rows(plan)])],
  json: ['json', 'application/json', (plan) => JSON.stringify(plan)],
  sql: ['sql', 'application/sql', cleanupSql],
  markdown: ['md', 'text/markdown', ownerNotes],
} satisfies Record<string, [extension: string, type: string, write: (plan: CleanupPlan) => string]>;

export function addCleanupRoutes(api: Api): void {
  api.add('GET /cleanup', {
    summary: 'The clean-up plan, as a file',
    query: PlanFilter.extend({
      format: z.enum(['csv', 'json', 'sql', 'markdown']).default('json'),
    }),
    answer: CleanupPlan,
    async handle({ query, ...context }) {
      const [extension, type, write] = FILES[query.format];
      const plan = await cachedPlan(context);

      const file = await context.latest.remember(
        `plan as ${query.format}`,
        async () => Buffer.from(write(filterPlan(plan.plan, query))),
        JSON.stringify([plan.version, query]),
      );

      return download(`lakemap-cleanup.${extension}`, type, file);
    },
  });

  api.add('GET /cleanup/entries', {
    summary: 'A page of the clean-up plan, with its totals',
    query: PlanFilter.extend(PageQuery.shape),
    answer: PlanPage,
    handle: async ({ query, ...context }) =>
      reportPlanPage((await cachedPlan(context)).plan, query),
  });

  api.add('GET /cleanup/choices', {
    summary: 'The owners and catalogs in the clean-up plan',
    answer: PlanChoices,
    handle: async (context) => reportPlanChoices((await cachedPlan(context)).plan),
  });

  api.add('GET /cleanup/note', {
    summary: 'The note to send to one owner',
    query: PlanFilter.required({ owner: true }),
    answer: z.object({ markdown: z.string() }),
    handle: async ({ query, ...context }) => ({
      markdown: ownerNotes(filterPlan((await cachedPlan(context)).plan, query)),
    }),
  });

  api.add('GET /decisions', {
    summary: 'Every decision, and what has become of its table',
    answer: z.array(Decision),
    handle: ({ latest }) => reportDecisions(latest.view),
  });

  api.add('POST /decisions', {
    summary: 'Decide on some tables, or on all in the plan that match a filter',
    body: z
      .object({
        tables: z.array(name).optional(),
        matching: PlanFilter.optional(),
        decision: Choice.nullable().describe('Null takes the decisions back.'),
        reason: text(2000).optional(),
      })
      .refine(
        ({ tables, matching }) => (tables === undefined) !== (matching === undefined),
        'must have either tables or matching',
      ),
    answer: z.object({
      tables: z.int().describe('A decision on several leaves out those that are kept.'),
    }),
    async handle({ body, ...context }) {
      const { view } = context.latest;
      const { matching, decision, reason } = body;

      const matches = matching && filterPlan((await cachedPlan(context)).plan, matching).copies;
      const keys = (matches?.map(({ table }) => table) ?? body.tables ?? []).map(tableKey);

      // Whoever decides on many tables at once may not have seen that one of them was to be kept.
      const isBulk = decision !== 'keep' && (matching !== undefined || keys.length > 1);
      const kept = (isBulk ? await listDecisions(view.db) : [])
        .filter(({ choice }) => choice === 'keep')
        .map(({ key }) => key);

      if (decision === null)
        return { tables: await deleteDecisions(view.db, difference(keys, kept)) };

      const tables = await readTables(view, keys);
      const missing = keys.find((key) => !tables.has(key));
      if (missing !== undefined)
        throw refusal(404, `There is no table ${missing}, so nothing was decided.`);

      for (const key of kept) tables.delete(key);

      await decide(view, tables, { choice: decision, reason });

      return { tables: tables.size };
    },
  });
}
