import { z } from '@hono/zod-openapi';
import { CLEANUP_GRID, cleanupSql } from '../../features/cleanup/cleanup-files.js';
import { type CleanupPlan, planCleanup } from '../../features/cleanup/cleanup-report.js';
import { Dismissals, type ReviewedGroup } from '../../features/duplicates/dismissals.js';
import { GROUP_ORDERS } from '../../features/duplicates/group-index.js';
import { toGroupView } from '../../features/duplicates/group-report.js';
import {
  DEFAULT_SCHEMA_THRESHOLD,
  groupSchemas,
  type SchemaGroup,
} from '../../features/duplicates/schema-groups.js';
import { LOWEST_SCHEMA_THRESHOLD } from '../../features/duplicates/schema-pairs.js';
import { listDismissals } from '../../features/duplicates/store/dismissals.js';
import { listGroups, readGroups } from '../../features/duplicates/store/groups.js';
import { listSchemaPairs } from '../../features/duplicates/store/schema-pairs.js';
import { DESIGN_TAGS, GROUP_TAGS } from '../../model/duplicates.js';
import { mapPage, pageKeys, pageOf } from '../../model/paging.js';
import type { View } from '../../store/schema.js';
import { toCsv } from '../../text/csv.js';
import { type ApiRoutes, flag, refusal, streamList, text } from '../api.js';
import type { GroupsPage } from '../contract.js';
import type { Snapshot } from '../run-cache.js';
import type { Services } from '../services.js';
import * as shapes from '../shapes.js';
import { count, paged, word, words } from '../shapes.js';

const FIRST_MEMBERS = { offset: 0, limit: 8 };
const MOST_SCHEMA_PAIRS = 10;

export const groupId = z.object({
  id: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1),
});

const groupFilter = z.object({
  hide: text()
    .default(DESIGN_TAGS.join())
    .transform((tags) => tags.split(',').filter(Boolean))
    .pipe(z.array(z.enum(GROUP_TAGS))),
  catalog: text(200).optional(),
  q: text(200).optional(),
  dismissed: flag,
  sort: z.enum(GROUP_ORDERS).default('copies'),
  ...pageKeys,
});

const schemaThreshold = z.coerce.number().min(0.1).max(1).default(DEFAULT_SCHEMA_THRESHOLD);

const PLAN_FORMATS = {
  csv: {
    type: 'text/csv',
    write: ({ copies }) => toCsv([CLEANUP_GRID.headings, ...copies.flatMap(CLEANUP_GRID.rows)]),
  },
  json: { type: 'application/json', write: (plan) => JSON.stringify(plan) },
  sql: { type: 'application/sql', write: ({ copies }) => cleanupSql(copies) },
} satisfies Record<string, { type: string; write(plan: CleanupPlan): string }>;

export function addGroupRoutes(api: ApiRoutes, { snapshots, store }: Services): void {
  api.add(
    'get',
    '/groups',
    { summary: 'Duplicate groups, filtered', query: groupFilter, answer: paged(shapes.groupView) },
    async ({ query }): Promise<GroupsPage> => {
      const snapshot = await snapshots.current();
      const dismissed = await listDismissals(store.db);

      const { groups, tagCounts, dismissedCount } = (await snapshot.groups()).select(
        query,
        dismissed,
      );
      const page = mapPage(pageOf(groups, query), (group) => group.group_id);
      const dismissals = new Dismissals(dismissed);

      return {
        ...page,
        items: (await readGroups(snapshot.view, page.items)).map((group) =>
          toGroupView(dismissals.review(group), FIRST_MEMBERS),
        ),
        tag_counts: tagCounts,
        dismissed_count: dismissedCount,
      };
    },
  );

  api.add(
    'get',
    '/groups/{id}',
    {
      summary: 'One group, with a page of its members',
      params: groupId,
      query: z.object(pageKeys),
      answer: shapes.groupView,
    },
    async ({ params, query }) =>
      toGroupView(await findGroup(await snapshots.current(), params.id), query),
  );

  api.add(
    'get',
    '/duplicates/groups',
    { summary: 'Every group', answer: z.array(shapes.group) },
    async () => streamList(allGroups((await snapshots.current()).view)),
  );

  api.add(
    'get',
    '/schema-groups',
    {
      summary: 'Schemas that duplicate each other, each group with its 10 best pairs',
      query: z.object({ threshold: schemaThreshold, all: flag, ...pageKeys }),
      answer: paged(shapes.schemaGroup),
    },
    async ({ query }) => {
      const groups = await schemaGroups(await snapshots.current(), query.threshold);
      const shown = groups.filter(
        ({ tags, dismissal }) => query.all || (tags.length === 0 && !dismissal),
      );

      return mapPage(pageOf(shown, query), (group) => ({
        ...group,
        pairs: group.pairs.slice(0, MOST_SCHEMA_PAIRS),
      }));
    },
  );

  api.add(
    'get',
    '/duplicates/schema-groups',
    {
      summary: 'Every group of schemas',
      query: z.object({ threshold: schemaThreshold }),
      answer: z.object({ total: count, threshold: count, groups: z.array(shapes.schemaGroup) }),
    },
    async ({ query }) => {
      const threshold = Math.max(query.threshold, LOWEST_SCHEMA_THRESHOLD);
      const groups = await schemaGroups(await snapshots.current(), threshold);

      return { total: groups.length, threshold, groups };
    },
  );

  api.add(
    'get',
    '/cleanup',
    {
      summary: 'The clean-up plan, as a file',
      query: z.object({ format: z.enum(['csv', 'json', 'sql']).default('json') }),
      answer: z.object({
        copies: z.array(
          z.object({ table: word, keeper: word, verdict: word, readers: words, downstream: words }),
        ),
      }),
    },
    async ({ query: { format }, context }) => {
      return context.body(await planFile(await snapshots.current(), format), 200, {
        'content-type': `${PLAN_FORMATS[format].type}; charset=utf-8`,
        'content-disposition': `attachment; filename="lakemap-cleanup.${format}"`,
      });
    },
  );
}

/** The plan reads the whole map, so it is made once for a run and the dismissals that stand. */
async function planFile(
  { view, rememberLast }: Snapshot,
  format: keyof typeof PLAN_FORMATS,
): Promise<Uint8Array<ArrayBuffer>> {
  const dismissed = JSON.stringify(
    (await listDismissals(view.db)).map(({ group_key }) => group_key),
  );

  return rememberLast(`plan as ${format}`, dismissed, async () => {
    const plan = await rememberLast('plan', dismissed, () => planCleanup(view));

    return Buffer.from(PLAN_FORMATS[format].write(plan));
  });
}

export async function findGroup({ view }: Snapshot, id: number): Promise<ReviewedGroup> {
  const [group] = await readGroups(view, [id]);
  if (group) return (await Dismissals.load(view.db)).review(group);

  throw refusal(404, `There is no group ${id}. Its tables may no longer be alike.`);
}

export async function* allGroups(view: View): AsyncGenerator<ReviewedGroup[]> {
  const dismissals = await Dismissals.load(view.db);

  for await (const groups of listGroups(view))
    yield groups.map((group) => dismissals.review(group));
}

async function schemaGroups(
  { view, remember, rememberLast }: Snapshot,
  threshold: number,
): Promise<SchemaGroup[]> {
  const dismissals = await Dismissals.load(view.db);
  const group = async (): Promise<SchemaGroup[]> =>
    groupSchemas(await listSchemaPairs(view, threshold), dismissals);

  const groups = await (threshold === DEFAULT_SCHEMA_THRESHOLD
    ? remember('schema groups', group)
    : rememberLast('schema groups', String(threshold), group));

  return groups.map((each) => ({ ...each, dismissal: dismissals.noteOn(each.schemas) }));
}
