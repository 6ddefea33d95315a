import { z } from 'zod';
import { nameOfEnd } from '../../../model/lineage.js';
import type { FirstWrite } from '../../../model/origins.js';
import { parseJson } from '../../../text/json.js';
import { compareText } from '../../../text/phrases.js';
import type { MapNames } from '../map-names.js';
import type { Row } from '../system-tables.js';
import { integer, name, packedList, text } from './cells.js';
import { consumerCells, toConsumer } from './consumers.js';
import { sourceCells, toSourceEnd, toTableName } from './lineage.js';

const firstWriteRow = z.object({
  target_name: name,
  target_parts: text,
  began: integer.pipe(z.number()),
  ended: integer.pipe(z.number()),
  pairs: integer,
  ends: integer,
  renamed: packedList(z.object({ taken: z.string(), filled: z.string() })),
  sql_text: text,
  writer: z.string().transform(parseJson).pipe(consumerCells),
  packed: packedList(sourceCells),
});

export function toFirstWrite(unchecked: Row, names: MapNames): FirstWrite {
  const row = firstWriteRow.parse(unchecked);

  const from = row.packed
    .filter(({ source_name, source_path }) => source_name || source_path)
    .filter(({ source_name }) => source_name !== row.target_name)
    .map((cells) => toSourceEnd(cells, null, names))
    .sort((a, b) => compareText(nameOfEnd(a), nameOfEnd(b)));

  const renames = row.renamed.map(({ taken, filled }) => ({ source: taken, target: filled }));

  return {
    table: toTableName(row.target_name, row.target_parts, names),
    at: row.began,
    from,
    by: toConsumer(row.writer),
    user: row.writer.who,
    sql: row.sql_text,
    mappings: row.pairs
      ? { isOneToOne: row.pairs === row.ends, columns: row.pairs, renames }
      : null,
    lastWrite: row.ended,
  };
}
