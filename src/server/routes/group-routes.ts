import { z } from 'zod';
import type { CleanupSettings } from '../../config/top-level-keys.js';
import { CLEANUP_GRID, cleanupSql } from '../../features/cleanup/cleanup-files.js';
import { CleanupPlan, planCleanup } from '../../features/cleanup/cleanup-report.js';
import { Dismissals } from '../../features/duplicates/dismissals.js';
import { GROUP_ORDERS } from '../../features/duplicates/group-index.js';
import {
  GroupsPage,
  GroupView,
  listReviewedGroups,
  reportGroups,
  toGroupView,
} from '../../features/duplicates/group-report.js';
import {
  DEFAULT_SCHEMA_THRESHOLD,
  isShownByDefault,
  reportSchemaGroups,
  SchemaGroup,
} from '../../features/duplicates/schema-groups.js';
import { LOWEST_SCHEMA_THRESHOLD } from '../../features/duplicates/schema-pairs.js';
import { listDismissals } from '../../features/duplicates/store/dismissals.js';
import { DESIGN_TAGS, GROUP_TAGS, ReviewedGroup } from '../../model/duplicates.js';
import { mapPage, paged, pageOf } from '../../model/paging.js';
import { toCsv } from '../../text/csv.js';
import { type Api, download, streamList } from '../api.js';
import type { CachedRun } from '../run-cache.js';
import { requireGroup } from './lookup.js';
import { flag, GroupPath, PageQuery, text } from './parameters.js';

const MOST_SCHEMA_PAIRS = 10;

const GroupQuery = z.object({
  hide: text()
    .default(DESIGN_TAGS.join())
    .transform((tags) => tags.split(',').filter(Boolean))
    .pipe(z.array(z.enum(GROUP_TAGS))),
  catalog: text(200).optional(),
  q: text(200).optional(),
  dismissed: flag,
  sort: z.enum(GROUP_ORDERS).default('copies'),
  ...PageQuery.shape,
});

const schemaThreshold = z.coerce.number().min(0.1).max(1).default(DEFAULT_SCHEMA_THRESHOLD);

const PLAN_FORMATS = {
  csv: {
    type: 'text/csv',
    write: (plan) => toCsv([CLEANUP_GRID.headings, ...CLEANUP_GRID.rows(plan)]),
  },
  json: { type: 'application/json', write: (plan) => JSON.stringify(plan) },
  sql: { type: 'application/sql', write: cleanupSql },
} satisfies Record<string, { type: string; write(plan: CleanupPlan): string }>;

export function addGroupRoutes(api: Api): void {
  api.add('GET /groups', {
    summary: 'Duplicate groups, filtered',
    query: GroupQuery,
    answer: GroupsPage,
    handle: async ({ latest, query }) => reportGroups(latest.view, await latest.groups(), query),
  });

  api.add('GET /groups/{id}', {
    summary: 'One group, with a page of its members',
    params: GroupPath,
    query: z.object({ q: text(200).default('').describe('Part of a name.'), ...PageQuery.shape }),
    answer: GroupView,
    async handle({ latest, params, query }) {
      const group = await requireGroup(latest, params.id);
      const whole = toGroupView(group, { offset: 0, limit: group.tables.length });
      const found = whole.members.items.filter(({ table }) =>
        table.toLowerCase().includes(query.q.toLowerCase()),
      );

      return { ...whole, members: pageOf(found, query) };
    },
  });

  api.add('GET /duplicates/groups', {
    summary: 'Every group',
    answer: z.array(ReviewedGroup),
    handle: async ({ latest }) => streamList(listReviewedGroups(latest.view)),
  });

  api.add('GET /schema-groups', {
    summary: 'Schemas that duplicate each other, each group with its 10 best pairs',
    query: z.object({ threshold: schemaThreshold, all: flag, ...PageQuery.shape }),
    answer: paged(SchemaGroup),
    async handle({ latest, query }) {
      const groups = await cachedSchemaGroups(latest, query.threshold);
      const page = pageOf(query.all ? groups : groups.filter(isShownByDefault), query);

      return mapPage(page, (group) => ({
        ...group,
        pairs: group.pairs.slice(0, MOST_SCHEMA_PAIRS),
      }));
    },
  });

  api.add('GET /duplicates/schema-groups', {
    summary: 'Every group of schemas',
    query: z.object({ threshold: schemaThreshold }),
    answer: z.object({ total: z.int(), threshold: z.number(), groups: z.array(SchemaGroup) }),
    async handle({ latest, query }) {
      const threshold = Math.max(query.threshold, LOWEST_SCHEMA_THRESHOLD);
      const groups = await cachedSchemaGroups(latest, threshold);

      return { total: groups.length, threshold, groups };
    },
  });

  api.add('GET /cleanup', {
    summary: 'The clean-up plan, as a file',
    query: z.object({ format: z.enum(['csv', 'json', 'sql']).default('json') }),
    answer: CleanupPlan,
    handle: async ({ latest, options, query: { format } }) =>
      download(
        `lakemap-cleanup.${format}`,
        PLAN_FORMATS[format].type,
        await cachedPlanFile(latest, options.cleanup, format),
      ),
  });
}

/** Planning reads the whole map, so it is done again only after a run or a change of dismissals. */
async function cachedPlanFile(
  { view, remember }: CachedRun,
  settings: CleanupSettings,
  format: keyof typeof PLAN_FORMATS,
): Promise<Uint8Array<ArrayBuffer>> {
  const dismissed = JSON.stringify(await listDismissals(view.db));

  const plan = await remember('plan', () => planCleanup(view, settings), dismissed);
  const write = PLAN_FORMATS[format].write;

  return remember(`plan as ${format}`, async () => Buffer.from(write(plan)), dismissed);
}

/** The default threshold has a cache entry of its own, so that no other evicts it. */
async function cachedSchemaGroups(
  { view, remember }: CachedRun,
  threshold: number,
): Promise<SchemaGroup[]> {
  const entry = threshold === DEFAULT_SCHEMA_THRESHOLD ? 'schema groups' : 'other schema groups';
  const groups = await remember(entry, () => reportSchemaGroups(view, threshold), `${threshold}`);
  const dismissals = await Dismissals.load(view.db);

  return groups.map((each) => ({ ...each, dismissal: dismissals.noteOn(each.schemas) }));
}
