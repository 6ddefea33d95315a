import { chunk } from 'es-toolkit/array';

/** Keeps every statement well under SQLite's 32,766 parameters. */
const BATCH_SIZE = 500;

/** Runs a statement for each batch of a list, and joins the results. Runs none for an empty list. */
export async function inBatches<Item, Row>(
  items: Iterable<Item>,
  run: (batch: Item[]) => Promise<Row[]>,
): Promise<Row[]> {
  const results: Row[][] = [];

  for (const batch of chunk([...items], BATCH_SIZE)) {
    results.push(await run(batch));
  }

  return results.flat();
}

/** Walks a result by its sort key, since an open cursor would hold SQLite's only connection. */
export async function* walk<Row, Position>(
  start: Position,
  fetchAfter: (position: Position) => Promise<Row[]>,
  positionOf: (row: Row) => Position,
): AsyncGenerator<{ rows: Row[]; position: Position }> {
  let position = start;

  for (;;) {
    const rows = await fetchAfter(position);
    const last = rows.at(-1);
    if (last === undefined) return;

    position = positionOf(last);
    yield { rows, position };
  }
}
