import {
  type InventoryRecord,
  isViewType,
  METRIC_VIEW_TYPE,
  type TableContent,
} from '../../../model/inventory.js';
import { type TableName, withoutInstance } from '../../../model/names.js';
import { compileAllowDeny, type PatternVerdict } from '../../../model/patterns.js';
import type { ReadSettings } from '../config/reads.js';
import {
  earlierProfile,
  earlierProperties,
  earlierTable,
  earlierView,
  withEarlierPath,
} from '../stand-ins.js';
import { type RestTable, toTable } from './replies.js';
import { toProfile } from './statistics.js';
import { toTableProperties } from './table-properties.js';

/** All of these are in the list of a schema's tables. */
export const LISTED_KINDS = ['tables', 'views', 'profiles', 'table_properties'] as const;

export type ListedKind = (typeof LISTED_KINDS)[number];

/** A profile's part is its partition, as JSON. */
export const WHOLE_TABLE = 'null';

/** Makes records of the entries in a list of tables. What an entry withholds is kept from before. */
export class ListedRecords {
  readonly #kinds: ListedKind[];
  readonly #reads: ReadSettings;
  readonly #profilingVerdict: ((name: string) => PatternVerdict) | undefined;

  constructor(kinds: ListedKind[], reads: ReadSettings) {
    this.#kinds = kinds;
    this.#reads = reads;
    this.#profilingVerdict = reads.profiling && compileAllowDeny(reads.profiling.tables);
  }

  of(name: TableName, entry: RestTable): InventoryRecord[] {
    const content = toTable(entry, this.#reads);
    const hasText = isViewType(content.type) && content.type !== METRIC_VIEW_TYPE;

    return this.#wanted([
      tableRecord(name, content, entry),
      ...(hasText ? [viewRecord(name, entry.view_definition)] : []),
      ...this.#profile(name, entry),
      ...this.#properties(name, entry),
    ]);
  }

  ofSkipped(name: TableName): InventoryRecord[] {
    return this.#wanted([
      earlierTable(name),
      earlierView(name),
      ...this.#profile(name, undefined),
      earlierProperties(name),
    ]);
  }

  #profile(name: TableName, entry: RestTable | undefined): InventoryRecord[] {
    const { profiling, filters } = this.#reads;
    const dotted = `${withoutInstance(name.catalog, filters.instance)}.${name.schema}.${name.table}`;
    if (!profiling || this.#profilingVerdict?.(dotted) !== 'admitted') return [];

    const content = entry && toProfile(entry, profiling);
    if (content) return [{ kind: 'profiles', name, part: WHOLE_TABLE, content }];

    return entry === undefined || entry.browse_only ? [earlierProfile(name, WHOLE_TABLE)] : [];
  }

  #properties(name: TableName, entry: RestTable): InventoryRecord[] {
    if (!this.#kinds.includes('table_properties')) return [];

    const content = toTableProperties(entry, this.#reads);

    return [
      {
        kind: 'table_properties',
        name,
        content,
        isStandIn: entry.browse_only && !entry.properties,
        completedBy: ({ id, properties }) =>
          id === content.id ? toTableProperties({ ...entry, properties }, this.#reads) : content,
      },
    ];
  }

  #wanted(records: InventoryRecord[]): InventoryRecord[] {
    return records.filter(({ kind }) => this.#kinds.includes(kind as ListedKind));
  }
}

/** Every view has a text, so a missing one means that it is hidden from the reader. */
export function viewRecord(name: TableName, definition: string | null): InventoryRecord {
  return { kind: 'views', name, content: { definition }, isStandIn: definition === null };
}

function tableRecord(name: TableName, content: TableContent, entry: RestTable): InventoryRecord {
  return entry.browse_only && content.storagePath === null
    ? withEarlierPath(name, content)
    : { kind: 'tables', name, content };
}
