import type { InventoryRecord } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import type { Cursor, Page } from '../../model/reads.js';
import { followPages, mergeMapped, type ReplyPage } from './listings.js';
import type { MappedRecords } from './records.js';
import { damagedTableReply, type TableReply } from './replies.js';

/** Some of one table's records, with the token for the rest if there are more. */
type TableRecordsPart = MappedRecords & { next?: string | undefined };

export type TableReader = (
  name: TableName,
  table: TableReply,
  resumeAt: string | undefined,
) => AsyncIterable<TableRecordsPart>;

const LONGEST_PAGE_MS = 2000;
const MOST_RECORDS = 1000;

/**
 * Pages a read that needs at least one call for each table. It lists the tables again, which adds one
 * call in a hundred. The cursor is the list's token, the last table read, and that table's own token.
 */
export async function* perTable(
  listTables: (token: string | undefined) => Promise<ReplyPage>,
  after: Cursor | undefined,
  read: (table: TableReply, token: string | undefined) => AsyncIterable<TableRecordsPart>,
): AsyncGenerator<Page<InventoryRecord>> {
  const [listToken, lastTable, tableToken] = after ?? [];

  let parts: MappedRecords[] = [];
  let pageStart = Date.now();
  let cursor = after ?? [];

  for await (const { replies, token } of followPages(listTables, listToken || undefined)) {
    const tables = replies.flatMap((reply) => damagedTableReply.safeParse(reply).data ?? []);
    const stoppedAt = tables.findIndex(
      ({ Name }) => Name === lastTable && (token ?? '') === listToken,
    );

    for (const [index, table] of tables.entries()) {
      if (index < stoppedAt || (index === stoppedAt && !tableToken)) continue;

      for await (const portion of read(table, index === stoppedAt ? tableToken : undefined)) {
        parts.push(portion);
        cursor = [token ?? '', table.Name, portion.next ?? ''];

        const isFull = portion.next !== undefined || parts.length >= MOST_RECORDS;
        if (!isFull && Date.now() - pageStart < LONGEST_PAGE_MS) continue;

        yield { ...mergeMapped(parts), cursor };

        parts = [];
        pageStart = Date.now();
      }
    }
  }

  if (parts.length > 0) yield { ...mergeMapped(parts), cursor };
}
