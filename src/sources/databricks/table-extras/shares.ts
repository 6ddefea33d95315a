import sql from 'sql-template-tag';
import { z } from 'zod';
import { sortedUnique } from '../../../text/phrases.js';
import { allOf, from, list, sortsAfter } from '../queries/fragments.js';
import { name, packedList } from '../rows/cells.js';
import type { TableExtraRead } from './table-extra-read.js';

const SORT_KEY = ['catalog_name', 'schema_name', 'table_name'];

const sharesRow = z.object({
  catalog_name: name,
  schema_name: name,
  table_name: z.string(),
  packed: packedList(z.string()),
});

/** A schema that is shared whole has a row with an empty table name. */
export const SHARES: TableExtraRead = {
  sortKey: SORT_KEY,

  build: (context, { after }) => sql`
    SELECT ${list(SORT_KEY)}, to_json(collect_list(share_name)) AS packed
    FROM (
      SELECT ${list(SORT_KEY)}, share_name
      FROM ${from(context, 'table_share_usage')} t
      WHERE table_name <> ''
      UNION
      SELECT catalog_name, schema_name, '' AS table_name, share_name
      FROM ${from(context, 'schema_share_usage')} s
    ) held
    WHERE ${allOf([sql`share_name <> ''`, sortsAfter(SORT_KEY, after)])}
    GROUP BY ${list(SORT_KEY)}
    ORDER BY ${list(SORT_KEY)}`,

  parse(row, names) {
    const { catalog_name, schema_name, table_name, packed } = sharesRow.parse(row);
    const { table, ...schema } = names.table({
      catalog: catalog_name,
      schema: schema_name,
      table: table_name,
    });

    return [
      {
        kind: 'shares',
        name: table ? { ...schema, table } : schema,
        content: sortedUnique(packed),
      },
    ];
  },
};
