import { z } from 'zod';
import type { ColumnTag, InventoryRecord, Tag } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { compareText } from '../../text/phrases.js';
import type { GlueSettings } from './config/reads.js';

const lakeFormationTags = z
  .array(z.object({ TagKey: z.string(), TagValues: z.array(z.string()) }))
  .catch([])
  .transform((pairs) =>
    sortTags(
      pairs.flatMap(({ TagKey, TagValues }) => TagValues.map((value) => ({ name: TagKey, value }))),
    ),
  );

export const lakeFormationReply = z.object({
  LFTagOnDatabase: lakeFormationTags,
  LFTagsOnTable: lakeFormationTags,
  LFTagsOnColumns: z.array(z.object({ Name: z.string(), LFTags: lakeFormationTags })).catch([]),
});

export type LakeFormationReply = z.output<typeof lakeFormationReply>;

export const s3TagSet = z
  .array(z.object({ Key: z.string(), Value: z.string().optional() }))
  .catch([])
  .transform((pairs) => pairs.map(({ Key, Value }): Tag => ({ name: Key, value: Value || null })));

interface TaggedTable {
  name: TableName;
  columns: string[];
  databaseTags: Tag[];
  reply: LakeFormationReply;
}

export function lakeFormationRecords(
  { name, columns, databaseTags, reply }: TaggedTable,
  { onColumns, propagated }: GlueSettings['tags'],
): InventoryRecord[] {
  const inherit = (own: Tag[], above: Tag[], level: Tag['inherited_from']): Tag[] => {
    const inherited = propagated
      ? above.filter((tag) => !own.some((each) => each.name === tag.name))
      : [];

    return [...own, ...inherited.map((tag) => ({ inherited_from: level, ...tag }))];
  };

  const tableTags = inherit(reply.LFTagsOnTable, databaseTags, 'database');
  const assigned = new Map(
    reply.LFTagsOnColumns.map(({ Name, LFTags }) => [Name.toLowerCase(), LFTags]),
  );

  const columnTags = (onColumns ? columns : []).flatMap((column): ColumnTag[] => {
    const own = assigned.get(column.toLowerCase()) ?? [];

    return inherit(own, tableTags, 'table').map((tag) => ({ column, ...tag }));
  });

  return tagRecords(name, tableTags, columnTags);
}

export function tagRecords(
  name: TableName,
  tableTags: Tag[],
  columnTags: ColumnTag[],
): InventoryRecord[] {
  const records: InventoryRecord<'table_tags' | 'column_tags'>[] = [
    { kind: 'table_tags', name, content: tableTags },
    { kind: 'column_tags', name, content: columnTags },
  ];

  return records.filter(({ content }) => content.length > 0);
}

export function tagsBelowDatabase(reply: LakeFormationReply): Tag[] {
  return [...reply.LFTagsOnTable, ...reply.LFTagsOnColumns.flatMap(({ LFTags }) => LFTags)];
}

export function sortTags(tags: Tag[]): Tag[] {
  return tags.toSorted(
    (a, b) => compareText(a.name, b.name) || compareText(a.value ?? '', b.value ?? ''),
  );
}
