import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import { maskCredentials } from '../../../credentials/mask-credentials.js';
import { MASK } from '../../../credentials/secret-names.js';
import { type Note, warning } from '../../../model/notes.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { truncate } from '../../../text/phrases.js';
import type { Row } from '../system-tables.js';
import { describeFault } from './cells.js';

export interface RowReading<Item> {
  /** What the rows are, for a warning. */
  subject: string;
  sortKey: readonly string[];
  pageSize: number;
  /** Throws a ZodError for a malformed row. */
  parse(row: Row, key: Cursor): Item;
  /** The items to use in place of a malformed row. */
  whenUnreadable?(key: Cursor): Item[];
}

/** Cuts a result's chunks into pages. A malformed row is skipped with a warning. */
export async function* toPages<Item>(
  result: AsyncIterable<Row[]>,
  reading: RowReading<Item>,
): AsyncGenerator<Page<Item>> {
  for await (const fetched of result) {
    for (const rows of chunk(fetched, reading.pageSize)) {
      yield toPage(rows, reading);
    }
  }
}

/** As `toPages`, where one row gives several items. */
export async function* toFlatPages<Item>(
  result: AsyncIterable<Row[]>,
  reading: RowReading<Item[]>,
): AsyncGenerator<Page<Item>> {
  for await (const page of toPages(result, reading)) yield { ...page, items: page.items.flat() };
}

function toPage<Item>(
  rows: Row[],
  { subject, sortKey, parse, whenUnreadable }: RowReading<Item>,
): Page<Item> {
  const items: Item[] = [];
  const notes: Note[] = [];
  let cursor: Cursor = [];

  for (const row of rows) {
    cursor = sortKey.map((column) => String(row[column] ?? ''));

    try {
      items.push(parse(row, cursor));
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;

      items.push(...(whenUnreadable?.(cursor) ?? []));
      notes.push(skippedRow(subject, cursor, error));
    }
  }

  return { items, cursor: cursor.map(upToCredential), notes };
}

/** Cursors are stored, and a path can hold a credential. A shorter cursor only rereads some rows. */
function upToCredential(part: string): string {
  const masked = maskCredentials(part);

  return masked === part ? part : part.slice(0, masked.indexOf(MASK));
}

function skippedRow(subject: string, key: Cursor, error: z.ZodError): Note {
  const row = truncate(JSON.stringify(maskCredentials(key).filter(Boolean)), 200);

  return warning('row_skipped', `Skipped the ${subject} row ${row}: ${describeFault(error)}.`);
}
