import type { Filter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { countedWarning } from '../../model/notes.js';
import type { Page } from '../../model/reads.js';
import { withEarlierPath } from './stand-ins.js';

const HIDDEN =
  'whose storage path is hidden from the reader, so lineage by path may miss them. Any path that an earlier run read is kept. Ask for SELECT on them, or use a snapshot.';

/** Every external table has a path, so a missing one means that it is hidden from the reader. */
export function withHiddenPaths(
  page: Page<InventoryRecord>,
  filter: Filter,
): Page<InventoryRecord> {
  let count = 0;

  const items = page.items.map((record) => {
    if (record.kind !== 'tables') return record;

    const { name, content } = record;
    if (content.type !== 'EXTERNAL' || content.storagePath !== null) return record;

    if (filter(name, content.type) === undefined) count += 1;

    return withEarlierPath(name, content);
  });

  const notes = count > 0 ? [countedWarning('storage_path_hidden', count, 'table', HIDDEN)] : [];

  return { ...page, items, notes: [...(page.notes ?? []), ...notes] };
}
