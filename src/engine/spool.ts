import { inBatches, walk } from '../store/batches.js';
import { bulkInsert } from '../store/bulk-insert.js';
import type { View } from '../store/schema.js';

const PAGE_SIZE = 500;

/** A named list of values by key, which lasts as long as its run is uncommitted. */
export class Spool<Value> {
  readonly #list: string;

  constructor(...name: string[]) {
    this.#list = JSON.stringify(name);
  }

  put({ db, run }: View, entries: ReadonlyMap<string, Value>): Promise<void> {
    return bulkInsert(db, {
      table: 'spool',
      columns: ['run', 'list', 'key', 'body'],
      rows: [...entries].map(([key, value]) => [run, this.#list, key, JSON.stringify(value)]),
      onConflict: '(run, list, key) do update set body = excluded.body',
    });
  }

  async *values({ db, run }: View): AsyncGenerator<Value[]> {
    const fetchAfter = (key: string): Promise<{ key: string; body: string }[]> =>
      db
        .selectFrom('spool')
        .select(['key', 'body'])
        .where((row) => row.and({ run, list: this.#list }))
        .where('key', '>', key)
        .orderBy('key')
        .limit(PAGE_SIZE)
        .execute();

    for await (const { rows } of walk('', fetchAfter, (row) => row.key)) {
      yield rows.map(({ body }) => JSON.parse(body) as Value);
    }
  }

  async read({ db, run }: View, keys: Iterable<string>): Promise<Map<string, Value>> {
    const rows = await inBatches(keys, (batch) =>
      db
        .selectFrom('spool')
        .select(['key', 'body'])
        .where((row) => row.and({ run, list: this.#list }))
        .where('key', 'in', batch)
        .execute(),
    );

    return new Map(rows.map(({ key, body }) => [key, JSON.parse(body) as Value]));
  }
}
