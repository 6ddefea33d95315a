import { sortedByKey } from '../../../model/collections.js';
import type { InventoryRecord, TableProperties } from '../../../model/inventory.js';
import { ownProperties } from '../../../model/metric-views.js';
import type { TableName } from '../../../model/names.js';
import { isViewType, METRIC_VIEW_TYPE } from '../../../model/table-types.js';
import { profilingFilter, type ReadSettings } from '../config/reads.js';
import {
  earlierProfile,
  earlierProperties,
  earlierTable,
  earlierView,
  withEarlierPath,
} from '../incomplete-records.js';
import { toTableType } from '../rows/inventory.js';
import { type RestTable, toTable } from './replies.js';
import { toProfile } from './statistics.js';

/** All of these are in the list of a schema's tables. */
export const LISTED_KINDS = ['tables', 'views', 'profiles', 'table_properties'] as const;

export type ListedKind = (typeof LISTED_KINDS)[number];

/** A profile's part is its partition, as JSON. */
export const WHOLE_TABLE = 'null';

/** These properties hold SQL: a check constraint, or parts of a metric view's spec. */
const WITH_SQL = /^(delta\.constraints|metric_view)\./;

/** `entry` is undefined for a table whose entry could not be parsed. */
type EntryParser<Result> = (name: TableName, entry?: RestTable) => Result;

/** Makes records of the entries in a list of tables. What an entry withholds is kept from before. */
export function recordsParser(
  kinds: ListedKind[],
  reads: ReadSettings,
): EntryParser<InventoryRecord[]> {
  const isProfiled = profilingFilter(reads);

  const parsers: Record<ListedKind, EntryParser<InventoryRecord | undefined>> = {
    tables(name, entry) {
      if (!entry) return earlierTable(name);

      const content = toTable(entry, reads);
      const isPathHidden = entry.browse_only && content.storagePath === null;

      return isPathHidden ? withEarlierPath(name, content) : { kind: 'tables', name, content };
    },

    views(name, entry) {
      if (!entry) return earlierView(name);

      const type = toTableType(entry.table_type, reads);
      const hasText = isViewType(type) && type !== METRIC_VIEW_TYPE;

      return hasText ? viewRecord(name, entry.view_definition) : undefined;
    },

    profiles(name, entry) {
      if (!isProfiled(name)) return undefined;

      const content = entry && toProfile(entry, reads);
      if (content) return { kind: 'profiles', name, part: WHOLE_TABLE, content };

      return !entry || entry.browse_only ? earlierProfile(name, WHOLE_TABLE) : undefined;
    },

    table_properties(name, entry) {
      if (!entry) return earlierProperties(name);

      const content = toTableProperties(entry, reads);

      return {
        kind: 'table_properties',
        name,
        content,
        isIncomplete: entry.browse_only && !entry.properties,
        completedBy: ({ id, properties }) =>
          id === content.id ? toTableProperties({ ...entry, properties }, reads) : content,
      };
    },
  };

  return (name, entry) => kinds.flatMap((kind) => parsers[kind](name, entry) ?? []);
}

/** Every view has a text, so a missing one means that it is hidden from the reader. */
export function viewRecord(name: TableName, definition: string | null): InventoryRecord {
  return { kind: 'views', name, content: { definition }, isIncomplete: definition === null };
}

function toTableProperties(entry: RestTable, reads: ReadSettings): TableProperties {
  const policy = reads.sql.definitions;
  const isMetricView = entry.table_type === METRIC_VIEW_TYPE && reads.includeMetricViews;

  const listed = entry.properties ?? {};
  const kept = Object.entries(isMetricView ? ownProperties(policy, listed) : listed).filter(
    ([key]) => policy === 'whole' || !WITH_SQL.test(key),
  );

  return {
    id: entry.table_id,
    generation: entry.generation,
    type: entry.table_type,
    owner: entry.owner,
    properties: sortedByKey(Object.fromEntries(kept)),
  };
}
