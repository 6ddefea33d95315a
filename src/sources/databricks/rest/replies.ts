import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import type {
  Column,
  Description,
  ForeignKey,
  Grant,
  Keys,
  TableContent,
} from '../../../model/inventory.js';
import { parseTableName, withInstance } from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import { compareText, truncate } from '../../../text/phrases.js';
import type { ReadSettings } from '../config/reads.js';
import { describeFault, integer, name, text, verbatim } from '../rows/cells.js';
import { inCanonicalOrder, toTableType, underscored } from '../rows/inventory.js';

// Each parser here gives exactly what its counterpart in rows/ does, so that a source can switch
// between REST and SQL without any stored row changing.

/** A malformed detail must not drop a catalog or a schema, and all of its tables with it. */
export const namedEntry = z.object({
  name,
  catalog_type: text.catch(null),
  browse_only: z.boolean().catch(false),
  owner: text.catch(null),
  comment: verbatim.catch(null),
  created_at: integer.catch(null),
  created_by: text.catch(null),
  updated_at: integer.catch(null),
  updated_by: text.catch(null),
});

// Estates have millions of these, so their fields are checked but not transformed.
const columnEntry = z.object({
  name: z.string(),
  type_text: z.string().nullish(),
  type_name: z.string().nullish(),
  position: z.number().nullish(),
  nullable: z.boolean().nullish(),
  comment: z.string().nullish(),
  partition_index: z.number().nullish(),
});

export const tableEntry = namedEntry.extend({
  comment: text,
  table_id: text,
  generation: integer.catch(null),
  table_type: text,
  data_source_format: text,
  storage_location: text,
  view_definition: text,
  properties: z.record(z.string(), z.coerce.string()).nullish().catch(null),
  columns: z.array(columnEntry).nullish(),
});

export type NamedEntry = z.output<typeof namedEntry>;
export type RestTable = z.output<typeof tableEntry>;

const primaryKey = z.object({ name: z.string(), child_columns: z.array(z.string()) });

const foreignKey = primaryKey.extend({
  parent_table: text,
  parent_columns: z.array(z.string()).default([]),
});

const constraints = z.object({
  table_constraints: z
    .array(
      z.object({
        primary_key_constraint: primaryKey.nullish(),
        foreign_key_constraint: foreignKey.nullish(),
      }),
    )
    .nullish(),
});

const assignments = z.array(
  z.object({ principal: z.string(), privileges: z.array(z.string()).default([]) }),
);

/** A malformed entry is skipped with a warning, and its name, if it has one, goes in `skipped`. */
export function parseEntries<Entry>(
  shape: z.ZodType<Entry>,
  entries: unknown[],
  subject: string,
): { entries: Entry[]; skipped: string[]; notes: Note[] } {
  const skipped: string[] = [];
  const notes: Note[] = [];

  const parsed = entries.flatMap((entry) => {
    const { data, error } = shape.safeParse(entry);
    if (error === undefined) return [data];

    const called = namedEntry.safeParse(entry).data?.name ?? '';
    const quoted = JSON.stringify(truncate(called, 200));
    const message = `Skipped the entry ${quoted} of ${subject}: ${describeFault(error)}.`;

    if (called !== '') skipped.push(called);
    notes.push(warning('row_skipped', message));

    return [];
  });

  return { entries: parsed, skipped, notes };
}

export function toDescription(entry: NamedEntry, reads: ReadSettings): Description {
  return {
    owner: reads.includeOwners ? entry.owner : null,
    comment: entry.comment,
    createdAt: entry.created_at,
    createdBy: entry.created_by,
    updatedAt: entry.updated_at,
    updatedBy: entry.updated_by,
  };
}

export function toTable(entry: RestTable, reads: ReadSettings): TableContent {
  return {
    type: toTableType(entry.table_type, reads),
    format: entry.data_source_format,
    storagePath: entry.storage_location,
    ...toDescription(entry, reads),
    columns: entry.columns?.length ? toColumns(entry.columns, reads) : null,
  };
}

function toColumns(entries: z.output<typeof columnEntry>[], reads: ReadSettings): Column[] {
  const ordered = entries.toSorted((a, b) => (a.position ?? 0) - (b.position ?? 0));

  return uniqBy(ordered, ({ name }) => name).map((entry) => ({
    name: entry.name,
    type: entry.type_text || entry.type_name || null,
    nullable: entry.nullable ?? true,
    comment: entry.comment || undefined,
    partitionIndex: reads.includePartitionKeys ? (entry.partition_index ?? undefined) : undefined,
  }));
}

/** Undefined for a table that has none. */
export function toKeys(reply: unknown, reads: ReadSettings): Keys | undefined {
  const all = constraints.parse(reply).table_constraints ?? [];

  const [primary] = all.flatMap((each) => each.primary_key_constraint ?? []);
  const foreign = all.flatMap((each) => each.foreign_key_constraint ?? []);
  if (primary === undefined && foreign.length === 0) return undefined;

  return {
    primaryKey: primary ? { name: primary.name, columns: primary.child_columns } : null,
    foreignKeys: foreign
      .map((key) => toForeignKey(key, reads))
      .sort((a, b) => compareText(a.name, b.name)),
  };
}

function toForeignKey(key: z.output<typeof foreignKey>, { filters }: ReadSettings): ForeignKey {
  const table = parseTableName(key.parent_table ?? '');
  const isWhole = table !== undefined && key.parent_columns.length === key.child_columns.length;

  return {
    name: key.name,
    columns: key.child_columns,
    parent: isWhole
      ? {
          table: { ...table, catalog: withInstance(table.catalog, filters.instance) },
          columns: key.parent_columns,
        }
      : null,
  };
}

/** Undefined for an object that has none of its own. */
export function toGrants(entries: unknown[]): Grant[] | undefined {
  const grants = assignments
    .parse(entries)
    .flatMap(({ principal, privileges }) =>
      privileges.map((privilege) => ({ principal, privilege: underscored(privilege) })),
    );

  return grants.length > 0 ? inCanonicalOrder(grants) : undefined;
}
