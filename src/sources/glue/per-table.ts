import type { InventoryRecord } from '../../model/inventory.js';
import type { Cursor, Page } from '../../model/reads.js';
import { batches, type ReplyPage, together } from './listings.js';
import type { Mapped } from './records.js';
import { damagedTableReply, type TableReply } from './replies.js';

/** What some calls about one table gave, and the token for more if there is any. */
export type Portion = Mapped & { next?: string | undefined };

const LONGEST_PAGE_MS = 2000;
const MOST_RECORDS = 1000;

/**
 * For reads that cost a call or more a table. Listing the tables again adds one call in a hundred.
 * The cursor is the list's token, the table last asked about, and that table's own token.
 */
export async function* perTable(
  listTables: (token: string | undefined) => Promise<ReplyPage>,
  after: Cursor | undefined,
  read: (table: TableReply, token: string | undefined) => AsyncIterable<Portion>,
): AsyncGenerator<Page<InventoryRecord>> {
  const [listToken, lastTable, tableToken] = after ?? [];

  let held: Mapped[] = [];
  let heldSince = Date.now();
  let cursor = after ?? [];

  for await (const { replies, token } of batches(listTables, listToken || undefined)) {
    const tables = replies.flatMap((reply) => damagedTableReply.safeParse(reply).data ?? []);
    const stoppedAt = tables.findIndex(
      ({ Name }) => Name === lastTable && (token ?? '') === listToken,
    );

    for (const [index, table] of tables.entries()) {
      if (index < stoppedAt || (index === stoppedAt && !tableToken)) continue;

      for await (const portion of read(table, index === stoppedAt ? tableToken : undefined)) {
        held.push(portion);
        cursor = [token ?? '', table.Name, portion.next ?? ''];

        const isFull = portion.next !== undefined || held.length >= MOST_RECORDS;
        if (!isFull && Date.now() - heldSince < LONGEST_PAGE_MS) continue;

        yield { ...together(held), cursor };

        held = [];
        heldSince = Date.now();
      }
    }
  }

  if (held.length > 0) yield { ...together(held), cursor };
}
