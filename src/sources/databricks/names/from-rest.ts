import { z } from 'zod';
import type { InventoryRecord, RestNameKind } from '../../../model/inventory.js';
import { countedWarning } from '../../../model/notes.js';
import type { Cursor, Page } from '../../../model/reads.js';
import type { UnityConfig } from '../config/reads.js';
import type { RestList, RestLists } from '../rest-lists.js';
import { text } from '../rows/cells.js';
import { toConsumersRecord } from './records.js';

/** The list that holds each kind, and what its entries call their id and their name. */
export const NAME_LISTS: Record<RestNameKind, { list: RestList; id: string; name: string }> = {
  dashboard_names: { list: 'dashboards', id: 'dashboard_id', name: 'display_name' },
  query_names: { list: 'queries', id: 'id', name: 'display_name' },
  genie_space_names: { list: 'genie_spaces', id: 'space_id', name: 'title' },
};

const members = z.record(z.string(), z.unknown()).catch({});

/** Nothing else is let through. A saved query comes with its text, which can hold anything. */
const namedEntry = z.object({
  id: z.string().min(1),
  name: text,
  owner_user_name: text,
  lifecycle_state: text,
});

/** The cursor is the token of the next page, and is empty after the last. */
export async function* listNames(
  rest: RestLists,
  { reads, workspace }: UnityConfig,
  kind: RestNameKind,
  after: Cursor | undefined,
): AsyncGenerator<Page<InventoryRecord>> {
  if (after?.[0] === '') return;

  const { list, id, name } = NAME_LISTS[kind];

  for await (const { entries, next } of rest.pages(list, after?.[0])) {
    const named = entries
      .map((entry) => members.parse(entry))
      .flatMap(
        (entry) => namedEntry.safeParse({ ...entry, id: entry[id], name: entry[name] }).data ?? [],
      );

    const items = named.map((entry) => {
      const consumer = {
        workspace: workspace?.workspaceId ?? null,
        name: entry.name,
        owner: entry.owner_user_name,
        isDeleted: entry.lifecycle_state === 'TRASHED',
      };

      return toConsumersRecord(kind, entry.id, [consumer], reads);
    });

    const skipped = entries.length - named.length;
    const reason = `of ${list} skipped: each needs ${id}, and text for a name.`;
    const notes = skipped > 0 ? [countedWarning('row_skipped', skipped, 'row', reason)] : [];

    yield { items, notes, cursor: [next ?? ''] };
  }
}
