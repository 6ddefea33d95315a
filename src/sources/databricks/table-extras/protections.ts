import sql from 'sql-template-tag';
import { z } from 'zod';
import type { TableName } from '../../../model/names.js';
import { sortedUnique } from '../../../text/phrases.js';
import type { MapNames } from '../map-names.js';
import { allOf, from, list, sortsAfter } from '../queries/fragments.js';
import { name, packedList } from '../rows/cells.js';
import type { Row } from '../system-tables.js';
import type { TableExtraRead } from './table-extra-read.js';

const SORT_KEY = ['table_catalog', 'table_schema', 'table_name'];

const tableRow = z.object({ table_catalog: name, table_schema: name, table_name: name });
const masksRow = z.object({ packed: packedList(z.string()) });

export const COLUMN_MASKS: TableExtraRead = {
  sortKey: SORT_KEY,

  build: (context, { after }) => sql`
    SELECT ${list(SORT_KEY)}, to_json(collect_list(lower(column_name))) AS packed
    FROM ${from(context, 'column_masks')} m
    WHERE ${allOf([sql`column_name <> ''`, sortsAfter(SORT_KEY, after)])}
    GROUP BY ${list(SORT_KEY)}
    ORDER BY ${list(SORT_KEY)}`,

  parse: (row, names) => [
    {
      kind: 'column_masks',
      name: tableOf(row, names),
      content: sortedUnique(masksRow.parse(row).packed),
    },
  ],
};

export const ROW_FILTERS: TableExtraRead = {
  sortKey: SORT_KEY,

  build: (context, { after }) => sql`
    SELECT DISTINCT ${list(SORT_KEY)}
    FROM ${from(context, 'row_filters')} f
    WHERE ${allOf([sortsAfter(SORT_KEY, after)])}
    ORDER BY ${list(SORT_KEY)}`,

  parse: (row, names) => [{ kind: 'row_filters', name: tableOf(row, names), content: {} }],
};

function tableOf(row: Row, names: MapNames): TableName {
  const { table_catalog: catalog, table_schema: schema, table_name: table } = tableRow.parse(row);

  return names.table({ catalog, schema, table });
}
