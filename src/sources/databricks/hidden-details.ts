import { createFilter, type Filter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { countedWarning, type Note } from '../../model/notes.js';
import type { Page } from '../../model/reads.js';
import { METRIC_VIEW_TYPE } from '../../model/table-types.js';
import { withEarlierPath } from './incomplete-records.js';
import { viewRecord } from './rest/listed-records.js';
import type { RestContext } from './rest/listings.js';

// `information_schema` gives NULL, and no error, for a detail that the reader may not see.

type Records = Page<InventoryRecord>;

const PATH_HIDDEN =
  'whose storage path is hidden from the reader, so lineage by path may miss them. Any path that an earlier run read is kept. Ask for SELECT on them, or use a snapshot.';
const TEXT_HIDDEN =
  'whose text is hidden from the reader, so any that an earlier run read is kept. Ask for SELECT on them.';
const TEXT_NOT_IN_SNAPSHOT =
  'whose text is not in the snapshot, so any that an earlier run read is kept. Databricks shows it only to their owner, so refresh the snapshot as a member of the owning group.';

/** Every external table has a path, so a missing one means that it is hidden from the reader. */
export function withHiddenPaths(page: Records, filter: Filter): Records {
  let count = 0;

  const items = page.items.map((record) => {
    if (record.kind !== 'tables') return record;

    const { name, content } = record;
    if (content.type !== 'EXTERNAL' || content.storagePath !== null) return record;

    if (filter(name, content.type) === undefined) count += 1;

    return withEarlierPath(name, content);
  });

  return withWarning(
    { ...page, items },
    countedWarning('storage_path_hidden', count, 'table', PATH_HIDDEN),
  );
}

/** Only a view's owner is shown its text. Its schema's list over REST can show more. */
export async function withHiddenTexts(page: Records, rest: RestContext): Promise<Records> {
  const filter = createFilter(rest.reads.filters);
  const isLive = rest.snapshotSchema === undefined;

  const hidden = page.items.flatMap(({ kind, name, content }) =>
    kind === 'views' && content.definition === null && !filter(name, 'VIEW')
      ? (name as TableName)
      : [],
  );

  // The reader of a snapshot has no rights on what it describes, so REST could add nothing.
  const entries = await rest.listings.find(isLive ? hidden : [], [
    'denied',
    'missing',
    'transient',
  ]);

  // A metric view's YAML has a step, and a warning, of its own.
  const texts = new Map(
    hidden
      .filter((name) => entries.get(name)?.table_type !== METRIC_VIEW_TYPE)
      .map((name) => [name, entries.get(name)?.view_definition ?? null]),
  );

  const items = page.items.map((record) => {
    const name = record.name as TableName;
    const text = texts.get(name);

    return text === undefined ? record : viewRecord(name, text);
  });

  const count = [...texts.values()].filter((text) => text === null).length;
  const message = isLive ? TEXT_HIDDEN : TEXT_NOT_IN_SNAPSHOT;

  return withWarning(
    { ...page, items },
    countedWarning('view_text_hidden', count, 'view', message),
  );
}

function withWarning(page: Records, note: Note): Records {
  return note.count > 0 ? { ...page, notes: [...(page.notes ?? []), note] } : page;
}
