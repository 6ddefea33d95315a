import { chunk } from 'es-toolkit/array';
import { type SelectQueryBuilder, type StringReference, sql } from 'kysely';
import { groupBy } from '../model/collections.js';

/** It keeps a statement well under SQLite's limit of 32,766 parameters, and what one reads small. */
const BATCH_SIZE = 500;

export function batchesOf<Item>(items: Iterable<Item>): Item[][] {
  return chunk([...items], BATCH_SIZE);
}

/** Runs a statement for each batch of a list, and joins the results. Runs none for an empty list. */
export async function inBatches<Item, Row>(
  items: Iterable<Item>,
  run: (batch: Item[]) => Promise<Row[]>,
): Promise<Row[]> {
  const results: Row[][] = [];

  for (const batch of batchesOf(items)) {
    results.push(await run(batch));
  }

  return results.flat();
}

/** The rows of a query whose column has one of these values. Its order holds only within a batch. */
export function whereIn<Schema, Table extends keyof Schema, Row>(
  query: SelectQueryBuilder<Schema, Table, Row>,
  column: StringReference<Schema, Table>,
  values: Iterable<string | number>,
): Promise<Row[]> {
  return inBatches(values, (batch) => query.where(sql.ref(column), 'in', batch).execute());
}

/**
 * Pages through a query by keyset, since an open cursor would hold SQLite's only connection. `after`
 * names the columns to sort by, in order, with the values to start after. They must identify a row.
 */
export async function* pagesOf<Schema, Table extends keyof Schema, Row>(
  query: SelectQueryBuilder<Schema, Table, Row>,
  after: NoInfer<Partial<Row>>,
  pageSize: number,
): AsyncGenerator<{ rows: Row[]; last: Row }> {
  const columns = Object.keys(after) as (keyof Row & string)[];
  const sortKey = sql.join(columns.map((column) => sql.ref(column)));
  const sorted = query.orderBy(sortKey).limit(pageSize);

  for (let position = after; ; ) {
    const values = sql.join(columns.map((column) => position[column]));
    const rows: Row[] = await sorted.where(sql<boolean>`(${sortKey}) > (${values})`).execute();

    const last = rows.at(-1);
    if (last === undefined) return;

    position = last;
    yield { rows, last };
  }
}

/** Groups pages of rows that are sorted by key, so that no key is split between two pages. */
export async function* groupedByKey<Page, Row extends { key: string }>(
  pages: AsyncIterable<Page>,
  rowsOf: (page: Page) => Row[],
): AsyncGenerator<Map<string, Row[]>> {
  let heldBack: Row[] = [];

  for await (const page of pages) {
    const rows = [...heldBack, ...rowsOf(page)];
    const groups = groupBy(rows, ({ key }) => key);
    const lastKey = rows.at(-1)?.key ?? '';

    heldBack = groups.get(lastKey) ?? [];
    groups.delete(lastKey);

    yield groups;
  }

  yield groupBy(heldBack, ({ key }) => key);
}
