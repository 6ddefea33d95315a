import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { groupBy } from '../../../model/collections.js';
import type {
  Column,
  ColumnTag,
  Description,
  ForeignKey,
  Grant,
  InventoryContent,
  Keys,
  Tag,
} from '../../../model/inventory.js';
import { withInstance } from '../../../model/names.js';
import {
  METRIC_VIEW_TYPE,
  PLAIN_TABLE_TYPE,
  UNKNOWN_TABLE_TYPE,
} from '../../../model/table-types.js';
import { compareText } from '../../../text/phrases.js';
import type { ReadSettings } from '../config/reads.js';
import type { QueriedKind } from '../queries/inventory.js';
import type { Row } from '../system-tables.js';
import { integer, packedList, text, verbatim } from './cells.js';

// A packed list comes in no set order. Each is sorted here, or every run would see a change.

const descriptionRow = z.object({
  owner: text,
  comment: verbatim,
  created_ms: integer,
  created_by: text,
  altered_ms: integer,
  last_altered_by: text,
});

// Estates have millions of these, so their fields are checked but not transformed.
const packedColumn = z.object({
  name: z.string(),
  ordinal: z.number().nullish(),
  type: z.string().nullish(),
  nullable: z.string().nullish(),
  remark: z.string().nullish(),
  part: z.number().nullish(),
});

const tableRow = descriptionRow.extend({
  comment: text,
  table_type: text,
  data_source_format: text,
  storage_path: text,
  packed: packedList(packedColumn),
});

const keyColumn = z.object({
  constraint_name: z.string(),
  constraint_type: z.string(),
  column_name: z.string(),
  ordinal_position: integer,
  parent_catalog: text,
  parent_schema: text,
  parent_table: text,
  parent_column: text,
});

const viewRow = z.object({ view_definition: text });
const locationRow = z.object({ table_type: text, storage_path: z.string() });
const keysRow = z.object({ packed: packedList(keyColumn) });

const grantsRow = z.object({
  packed: packedList(
    z.object({ grantee: z.string(), privilege_type: z.string(), inherited_from: text }),
  ),
});

const packedTag = z.object({ column_name: text, tag_name: z.string(), tag_value: text });
const tagsRow = z.object({ packed: packedList(packedTag) });

type Parsers = {
  [Kind in QueriedKind]: (row: Row, reads: ReadSettings) => InventoryContent[Kind];
};

/** Each parser throws a ZodError for a malformed row. */
export const CONTENT_PARSERS: Parsers = {
  catalogs: (row, reads) => toDescription(descriptionRow.parse(row), reads),
  schemas: (row, reads) => toDescription(descriptionRow.parse(row), reads),
  tables: toTable,
  views: (row) => ({ definition: viewRow.parse(row).view_definition }),
  keys: toKeys,
  catalog_grants: toGrants,
  schema_grants: toGrants,
  table_grants: toGrants,
  catalog_tags: toTags,
  schema_tags: toTags,
  table_tags: toTags,
  column_tags: toColumnTags,
  excluded_locations: (row, reads) => {
    const { table_type, storage_path } = locationRow.parse(row);

    return { type: toTableType(table_type, reads), storagePath: storage_path };
  },
};

function toDescription(row: z.output<typeof descriptionRow>, reads: ReadSettings): Description {
  return {
    owner: reads.includeOwners ? row.owner : null,
    comment: row.comment,
    createdAt: row.created_ms,
    createdBy: row.created_by,
    updatedAt: row.altered_ms,
    updatedBy: row.last_altered_by,
  };
}

function toTable(unchecked: Row, reads: ReadSettings): InventoryContent['tables'] {
  const row = tableRow.parse(unchecked);

  return {
    type: toTableType(row.table_type, reads),
    format: row.data_source_format,
    storagePath: row.storage_path,
    ...toDescription(row, reads),
    columns: row.packed.length === 0 ? null : toColumns(row.packed, reads),
  };
}

export function toTableType(written: string | null, { includeMetricViews }: ReadSettings): string {
  const type = written?.toUpperCase() ?? UNKNOWN_TABLE_TYPE;

  return type === METRIC_VIEW_TYPE && !includeMetricViews ? PLAIN_TABLE_TYPE : type;
}

/** Positions start at 0 or at 1, depending on the deployment, so they are used only for sorting. */
function toColumns(packed: z.output<typeof packedColumn>[], reads: ReadSettings): Column[] {
  packed.sort(
    (a, b) =>
      (a.ordinal ?? 0) - (b.ordinal ?? 0) ||
      compareText(a.name, b.name) ||
      compareText(a.type ?? '', b.type ?? ''),
  );

  return uniqBy(packed, ({ name }) => name).map(({ name, type, nullable, remark, part }) => ({
    name,
    type: type || null,
    nullable: !/^(no|false)$/i.test(nullable ?? ''),
    comment: remark || undefined,
    partitionIndex: reads.includePartitionKeys ? (part ?? undefined) : undefined,
  }));
}

function toKeys(row: Row, reads: ReadSettings): Keys {
  const keyColumns = keysRow
    .parse(row)
    .packed.sort(
      (a, b) =>
        compareText(a.constraint_name, b.constraint_name) ||
        (a.ordinal_position ?? 0) - (b.ordinal_position ?? 0) ||
        compareText(a.column_name, b.column_name),
    );

  const keys: Keys = { primaryKey: null, foreignKeys: [] };

  for (const [name, parts] of groupBy(keyColumns, (column) => column.constraint_name)) {
    const type = underscored(parts[0]?.constraint_type ?? '');
    const columns = parts.map((part) => part.column_name);

    if (type === 'PRIMARY_KEY') keys.primaryKey = { name, columns };
    if (type === 'FOREIGN_KEY')
      keys.foreignKeys.push({ name, columns, parent: toParent(parts, reads) });
  }

  return keys;
}

function toParent(parts: z.output<typeof keyColumn>[], reads: ReadSettings): ForeignKey['parent'] {
  const { parent_catalog: catalog, parent_schema: schema, parent_table: table } = parts[0] ?? {};
  const columns = parts.flatMap((part) => part.parent_column ?? []);
  if (!catalog || !schema || !table || columns.length < parts.length) return null;

  return {
    table: { catalog: withInstance(catalog, reads.filters.instance), schema, table },
    columns,
  };
}

function toGrants(row: Row): Grant[] {
  const grants = grantsRow.parse(row).packed.map(({ grantee, privilege_type, inherited_from }) => {
    const level = inherited_from?.toLowerCase();

    return {
      principal: grantee,
      privilege: underscored(privilege_type),
      inheritedFrom: level === 'none' ? undefined : level,
    };
  });

  return inCanonicalOrder(grants);
}

function toTags(row: Row): Tag[] {
  return inCanonicalOrder(tagsRow.parse(row).packed.map(toTag));
}

function toColumnTags(row: Row): ColumnTag[] {
  const { packed } = tagsRow.parse(row);

  return inCanonicalOrder(packed.map((tag) => ({ column: tag.column_name ?? '', ...toTag(tag) })));
}

function toTag(tag: z.output<typeof packedTag>): Tag {
  return { name: tag.tag_name, value: tag.tag_value };
}

/** GRANT spells a privilege with spaces, and the system tables with underscores. */
export function underscored(words: string): string {
  return words.trim().toUpperCase().replace(/\s+/g, '_');
}

export function inCanonicalOrder<Item>(items: Item[]): Item[] {
  const distinct = new Map(items.map((item) => [JSON.stringify(item), item]));

  return [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
}
