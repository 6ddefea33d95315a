import { z } from 'zod';
import { parseTableName, type TableName } from '../../../model/names.js';
import { DAY_MS, type Day, dayOf } from '../../../model/time.js';
import type { StatementRuns } from '../../../model/usage.js';
import { compareText } from '../../../text/phrases.js';
import type { MapNames } from '../map-names.js';
import type { Row } from '../system-tables.js';
import { integer, name, packedList, text } from './cells.js';
import { consumerCells, toConsumer } from './consumers.js';
import { parseSlashedName } from './lineage.js';

const usageRow = z.object({
  shape: name,
  sql_text: text,
  type: text,
  reads: packedList(z.string()),
  writes: packedList(z.string()),
  session: text,
  makes_temporary: integer,
  packed: packedList(consumerCells.extend({ runs: z.number(), last_run: z.number() })),
});

export function toUsageDay(row: Row): Day {
  return dayOf((integer.parse(row.epoch_day) ?? 0) * DAY_MS);
}

export function toStatementRuns(unchecked: Row, names: MapNames): StatementRuns {
  const row = usageRow.parse(unchecked);

  const toTables = (written: string[]): TableName[] =>
    written
      .flatMap((each) => parseSlashedName(each) ?? parseTableName(each) ?? [])
      .map(names.table);

  return {
    id: row.shape,
    sql: row.sql_text,
    type: row.type,
    reads: toTables(row.reads),
    writes: toTables(row.writes),
    users: row.packed
      .map((cells) => ({
        user: cells.who,
        consumer: toConsumer(cells),
        runs: cells.runs,
        lastRun: cells.last_run,
      }))
      .sort((a, b) => a.lastRun - b.lastRun || compareText(a.user ?? '', b.user ?? '')),
    ...(row.session && { session: { id: row.session, makesTemporary: row.makes_temporary === 1 } }),
  };
}
