// Answers that are files, or too long for one string.

import { chunk } from 'es-toolkit/array';
import { takeTurn } from '../store/take-turn.js';
import { toCsv } from '../text/csv.js';
import type { Grid } from '../text/grid.js';

const ITEMS_PER_PIECE = 1000;

/** An answer that a browser saves as a file. */
export function download(
  fileName: string,
  type: string,
  content: string | Uint8Array<ArrayBuffer> | AsyncIterable<Uint8Array>,
): Response {
  return new Response(content, {
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-disposition': `attachment; filename="${fileName}"`,
    },
  });
}

export function downloadCsv<Item>(fileName: string, grid: Grid<Item>, items: Item[]): Response {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    yield Buffer.from(toCsv([grid.headings]));

    for (const some of chunk(items, ITEMS_PER_PIECE)) {
      yield Buffer.from(toCsv(some.flatMap(grid.rows)));
      await takeTurn();
    }
  }

  return download(fileName, 'text/csv', pieces());
}

/** Streams a report with one long list, which comes last. */
export function streamWithList<Key extends string>(
  report: Record<NoInfer<Key>, unknown[]>,
  key: Key,
): Response {
  const { [key]: items, ...rest } = report;
  const opening = JSON.stringify({ ...rest, [key]: [] }).slice(0, -'[]}'.length);

  return streamList(chunk(items, ITEMS_PER_PIECE), opening, '}');
}

/** Streams a long list as a JSON array, with optional text before and after the array. */
export function streamList(
  pages: AsyncIterable<unknown[]> | unknown[][],
  before = '',
  after = '',
): Response {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    let separator = '';

    yield Buffer.from(`${before}[`);

    for await (const page of pages) {
      if (page.length === 0) continue;

      yield Buffer.from(separator + JSON.stringify(page).slice(1, -1));
      separator = ',';
      await takeTurn();
    }

    yield Buffer.from(`]${after}`);
  }

  return new Response(pieces(), { headers: { 'content-type': 'application/json' } });
}
