// What a table can be found by, besides its name.

import { uniqBy } from 'es-toolkit/array';
import { appendTo } from '../../../model/collections.js';
import type { Table } from '../../../model/inventory.js';
import { keyOf, type TableName } from '../../../model/names.js';
import { tagText } from '../../../model/tags.js';
import type { View } from '../../../store/schema.js';
import { takeTurn } from '../../../store/take-turn.js';
import { fieldsIn, type ReportedField } from '../column-report.js';
import { listRecords } from '../store/records.js';
import { listWholeTables } from '../store/tables.js';
import { NameIndex } from './name-index.js';

export type ContentIndex = Record<'columns' | 'tags', NameIndex>;

const TAG_KINDS = ['catalog_tags', 'schema_tags', 'table_tags', 'column_tags'] as const;

/** Returns undefined if the signal is aborted. */
export async function indexContents(
  view: View,
  signal: AbortSignal,
): Promise<ContentIndex | undefined> {
  const [columns, tags] = [new NameIndex(), new NameIndex()];
  const tagsOf = await loadTags(view);

  for await (const page of listWholeTables(view)) {
    for (const table of page.values()) {
      columns.addTable(columnPaths(table));
      tags.addTable(tagsOf(table.name));
    }

    await takeTurn();
    if (signal.aborted) return undefined;
  }

  await columns.finish();
  await tags.finish();

  return { columns, tags };
}

/** Each column's name, and each nested field's as `address.city`. */
export function columnPaths({ columns }: Table): string[] {
  const pathsOf = (path: string, fields: ReportedField[] = []): string[] => [
    path,
    ...fields.flatMap((field) => pathsOf(`${path}.${field.name}`, field.fields)),
  ];

  return (columns ?? []).flatMap(({ name, type }) => pathsOf(name, fieldsIn(type)));
}

/** Call the result for the tags on a table, its columns, its schema and its catalog. */
export async function loadTags(view: View): Promise<(table: TableName) => string[]> {
  const byKey = new Map<string, string[]>();

  for (const kind of TAG_KINDS) {
    for await (const { items } of listRecords(view, { kind })) {
      for (const { key, content } of items)
        for (const tag of content) appendTo(byKey, key, tagText(tag));

      await takeTurn();
    }
  }

  return ({ catalog, schema, table }) =>
    uniqBy(
      [{ catalog }, { catalog, schema }, { catalog, schema, table }].flatMap(
        (name) => byKey.get(keyOf(name)) ?? [],
      ),
      (tag) => tag.toLowerCase(),
    );
}
