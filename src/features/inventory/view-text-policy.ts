import { Spool } from '../../engine/spool.js';
import type { SqlPolicy } from '../../model/definitions.js';
import type { InventoryRecord, ViewContent } from '../../model/inventory.js';
import { keyOf } from '../../model/names.js';
import { METRIC_VIEW_TYPE, PLAIN_TABLE_TYPE } from '../../model/table-types.js';
import type { Source } from '../../sources/source.js';
import { keptText, maskForParsing } from '../../sql/mask.js';
import type { View } from '../../store/schema.js';
import { readOwnRecords } from './store/records.js';

/** Where SQL is not to be stored, a view's masked text waits here to be parsed. */
export function unstoredViewTexts(source: string): Spool<string> {
  return new Spool('view texts', source);
}

/** Leaves in a page's records only as much SQL as their source may store. */
export async function withSqlKept(
  transaction: View,
  source: Source,
  records: InventoryRecord[],
): Promise<InventoryRecord[]> {
  const policy = source.reads.sql.definitions;
  const viewKeys = records.flatMap(({ kind, name }) => (kind === 'views' ? keyOf(name) : []));
  const tables = await readOwnRecords(transaction, source.id, 'tables', viewKeys);
  const unstored = new Map<string, string>();

  const kept = records.flatMap((record): InventoryRecord | [] => {
    if (record.kind !== 'views') return record;

    // An unread view keeps its earlier text, which may have been stored under a laxer policy.
    if (record.content.definition === null) {
      return record.isIncomplete
        ? { ...record, completedBy: (earlier: ViewContent) => withTextKept(earlier, policy) }
        : record;
    }

    // A metric view's YAML is not SQL, and has a step of its own.
    const type = tables.get(keyOf(record.name))?.type;
    if (type === METRIC_VIEW_TYPE || type === PLAIN_TABLE_TYPE) return [];

    const { definition, dialect } = record.content;
    if (policy === 'none') unstored.set(keyOf(record.name), maskForParsing(definition, dialect));

    return { ...record, content: withTextKept(record.content, policy) };
  });

  await unstoredViewTexts(source.id).put(transaction, unstored);

  return kept;
}

function withTextKept(content: ViewContent, policy: SqlPolicy): ViewContent {
  const { definition, dialect } = content;

  return { ...content, definition: definition && keptText(definition, policy, dialect) };
}
