// The tools that say what breaks, what can go, and who is exposed.

import { sortBy } from 'es-toolkit/array';
import { z } from 'zod';
import {
  cachedExposure,
  cachedPlan,
  cachedPrincipal,
  cachedSettings,
} from '../cache/cached-reports.js';
import { PrincipalPage, reportPrincipalPage } from '../features/access/principal-page-report.js';
import { CleanupItem } from '../features/cleanup/plan.js';
import { PlanFilter } from '../features/cleanup/plan-filter.js';
import { PlanPage, reportPlanPage } from '../features/cleanup/plan-page-report.js';
import { GroupMember, GroupView, reportGroups } from '../features/duplicates/group-report.js';
import { ExposurePage, reportExposurePage } from '../features/exposure/exposure-page-report.js';
import { Affected, groupByOwner, ImpactByOwner } from '../features/impact/by-owner-report.js';
import { reportImpact } from '../features/impact/impact-report.js';
import { proposeChange } from '../features/impact/propose.js';
import { requireNode } from '../features/inventory/typed-names.js';
import { reportUnused, UnusedReport } from '../features/usage/unused-report.js';
import { DESIGN_TAGS } from '../model/duplicates.js';
import { searchable } from '../model/names.js';
import { mapPage, paged, pageOf } from '../model/paging.js';
import { tableName, text, tool } from './tool.js';

const EVERY_MEMBER = { offset: 0, limit: Number.MAX_SAFE_INTEGER };

const namePart = text.optional().describe("Part of a table's name.");

export const impact = tool({
  description:
    'What breaks if a table, or one of its columns, is dropped: the tables, jobs, dashboards and people downstream, and whom to tell about each.',
  input: { table: tableName, column: text.optional() },
  output: paged(Affected.extend({ tell: ImpactByOwner.shape.groups.element.shape.tell })).extend(
    ImpactByOwner.omit({ groups: true }).shape,
  ),

  async answer({ latest: { view, remember } }, { table, column, ...page }) {
    const proposal = proposeChange(await requireNode(view, table), column);
    const assess = async (): Promise<ImpactByOwner> =>
      groupByOwner(await reportImpact(view, proposal));

    const { groups, ...summary } = await remember(
      'impact',
      assess,
      JSON.stringify([table, column]),
    );
    const rows = groups.flatMap(({ tell, affected }) => affected.map((row) => ({ tell, ...row })));

    return { ...summary, ...pageOf(rows, page) };
  },
});

export const duplicates = tool({
  description:
    'Groups of tables that are alike, each with the one to keep. Looking alike is not being a copy: for what can be deleted, use cleanup.',
  input: {
    table: namePart,
    catalog: text.optional(),
    all: z.boolean().default(false).describe('Adds dismissed groups, and those alike by design.'),
  },
  output: paged(
    GroupView.extend({
      members: z.array(GroupMember.omit({ gold_score: true, gold_parts: true, match: true })),
    }),
  ),

  async answer({ latest: { view, groups } }, { table, catalog, all, ...page }) {
    const filter = {
      q: table,
      catalog: catalog && `${catalog}.`,
      hide: all ? [] : DESIGN_TAGS,
      dismissed: all,
    };
    const found = await reportGroups(view, await groups(), { ...filter, ...page }, EVERY_MEMBER);

    // A long list of members is cut, so those that were asked about come first.
    const isOther = (member: GroupMember): boolean =>
      !searchable(member.table).includes(searchable(table ?? ''));

    return mapPage(found, (group) => ({
      ...group,
      members: sortBy(group.members.items, [isOther]),
    }));
  },
});

export const cleanup = tool({
  description:
    'What can be deleted, and whom to ask: each copy with the table that keeps its rows, a verdict, its owner and what it costs, and the jobs whose output nobody reads. Only the verdict "no use seen" is a candidate, and its owner should still agree.',
  input: { ...PlanFilter.omit({ q: true }).shape, table: namePart },
  output: paged(
    CleanupItem.pick({
      table: true,
      keeper: true,
      verdict: true,
      why: true,
      owner: true,
      holds: true,
      last_use: true,
      freed_bytes: true,
      monthly_cost: true,
      decision: true,
    }),
  ).extend(
    PlanPage.pick({
      totals: true,
      by_owner: true,
      dead_ends: true,
      dead_end_count: true,
      sources: true,
    }).shape,
  ),

  answer: async (context, { table, ...filter }) =>
    reportPlanPage((await cachedPlan(context)).plan, { ...filter, q: table }),
});

export const unused = tool({
  description:
    'The tables that nobody was seen to read, dearest first. Unlike those of cleanup, they may hold the only copy of their rows.',
  input: {},
  output: paged(UnusedReport.shape.tables.element).extend(
    UnusedReport.omit({ tables: true }).shape,
  ),

  async answer(context, page) {
    const { view, remember } = context.latest;
    const settings = await cachedSettings(context);
    const report = await remember('unused', () => reportUnused(view, settings));

    return { ...report, ...pageOf(report.tables, page) };
  },
});

export const exposure = tool({
  description:
    'Where sensitive data has spread to tables that more people can read than its source, worst first, with the path that it took.',
  input: {
    table: text.optional().describe('Part of the name of a table, its source or its owner.'),
    all: z
      .boolean()
      .default(false)
      .describe('Lists the columns that lack a tag, whoever can read them.'),
  },
  output: ExposurePage,

  async answer(context, { table, all, ...page }) {
    const { report, tables } = await cachedExposure(context, all);

    return reportExposurePage(report, tables, { ...page, q: table });
  },
});

export const access = tool({
  description:
    'The tables that a person, group or service principal can read and write, and through which grants. For who can read one table, use show.',
  input: {
    principal: text.describe('An email address, a group, an application id or a display name.'),
    table: namePart,
  },
  output: PrincipalPage,

  answer: async ({ latest }, { principal, table, ...page }) =>
    reportPrincipalPage(await cachedPrincipal(latest, principal), { ...page, q: table }),
});
