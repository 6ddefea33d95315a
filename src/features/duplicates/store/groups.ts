import type { DuplicateGroup, GroupSummary } from '../../../model/duplicates.js';
import { pagesOf, whereIn } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { putVersions, seenIds } from '../../../store/versions.js';
import { contentOf, visible } from '../../../store/visible.js';

const PAGE_SIZE = 1000;

export async function putGroups(view: View, groups: DuplicateGroup[]): Promise<void> {
  await putVersions(
    view,
    { table: 'duplicate_group' },
    groups.map((group) => ({
      key: String(group.group_id),
      content: group,
      group_id: group.group_id,
      summary: JSON.stringify(summarise(group)),
    })),
  );
}

export function listGroups(view: View): AsyncGenerator<DuplicateGroup[]> {
  return listColumn(view, 'body');
}

export function listSummaries(view: View): AsyncGenerator<GroupSummary[]> {
  return listColumn(view, 'summary');
}

/** Every group, in the order of their ids, a page at a time. */
async function* listColumn<Item>(view: View, column: 'body' | 'summary'): AsyncGenerator<Item[]> {
  const groups = visible(view, 'duplicate_group').select(({ ref }) => [
    'group_id',
    ref(column).as('body'),
  ]);

  for await (const { rows } of pagesOf(groups, { group_id: 0 }, PAGE_SIZE))
    yield rows.map(contentOf<Item>);
}

/** The groups come in the order of the ids. */
export async function readGroups(view: View, ids: number[]): Promise<DuplicateGroup[]> {
  const groups = visible(view, 'duplicate_group').select(['group_id', 'body']);
  const byId = new Map((await whereIn(groups, 'group_id', ids)).map((row) => [row.group_id, row]));

  return ids.flatMap((id) => byId.get(id) ?? []).map(contentOf<DuplicateGroup>);
}

export async function groupOf(view: View, fullName: string): Promise<DuplicateGroup | undefined> {
  for await (const summaries of listSummaries(view)) {
    const found = summaries.find(({ tables }) => tables.includes(fullName));

    if (found) return (await readGroups(view, [found.group_id]))[0];
  }

  return undefined;
}

function summarise({ group_id, label, tables, tags, pairs, copies }: DuplicateGroup): GroupSummary {
  return {
    group_id,
    label,
    tables,
    tags,
    best_score: pairs[0]?.composite_score ?? 0,
    copy_count: copies.length,
    is_exposed: copies.some(({ extra_readers }) => Boolean(extra_readers?.length)),
  };
}

/** The last version of each group that an earlier run had, and this one has not. */
export async function listFormerGroups(view: View): Promise<GroupSummary[]> {
  const lastVersions = view.db
    .selectFrom('duplicate_group')
    .select(({ fn }) => fn.max('id').as('id'))
    .where('opened_run', '<=', view.run)
    .groupBy('group_id');

  const rows = await view.db
    .selectFrom('duplicate_group')
    .select('summary as body')
    .where('id', 'in', lastVersions)
    .where('closed_run', '<=', view.run)
    .execute();

  return rows.map(contentOf<GroupSummary>);
}

/** Closed groups count too, so that a new group does not take the id of one that a kept run has. */
export async function highestGroupId({ db, run }: View): Promise<number> {
  const row = await db
    .selectFrom('duplicate_group')
    .select(({ fn }) => fn.max('group_id').as('highest'))
    .where('opened_run', '<=', run)
    .executeTakeFirst();

  return row?.highest ?? 0;
}

/** The ids of earlier groups that this run has already given to one of its own groups. */
export async function inheritedGroupIds(view: View): Promise<number[]> {
  const seen = await seenIds(view, { table: 'duplicate_group' });
  const rows = await view.db
    .selectFrom('duplicate_group')
    .select(['id', 'group_id', 'opened_run'])
    .execute();

  return rows
    .filter((row) => row.opened_run === view.run || seen.has(row.id))
    .map((row) => row.group_id);
}
