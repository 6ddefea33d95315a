import { z } from 'zod';
import type { CachedRun } from '../../cache/run-cache.js';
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
import { DESIGN_TAGS, GROUP_TAGS, ReviewedGroup } from '../../model/duplicates.js';
import { mapPage, paged, pageOf } from '../../model/paging.js';
import type { Api } from '../api.js';
import { streamList } from '../responses.js';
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
