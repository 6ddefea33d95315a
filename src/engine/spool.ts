import type { SelectQueryBuilder } from 'kysely';
import { collect } from '../model/collections.js';
import { pagesOf, whereIn } from '../store/batches.js';
import { bulkInsert } from '../store/bulk-insert.js';
import type { Tables, View } from '../store/schema.js';
import { contentOf } from '../store/visible.js';

const PAGE_SIZE = 500;

/** A named list of values by key, which lasts as long as its run is uncommitted. */
export class Spool<Value> {
  readonly #list: string;

  constructor(...name: string[]) {
    this.#list = JSON.stringify(name);
  }

  put({ db, run }: View, entries: ReadonlyMap<string, Value>): Promise<void> {
    const list = this.#list;
    const rows = [...entries].map(([key, value]) => ({
      run,
      list,
      key,
      body: JSON.stringify(value),
    }));

    return bulkInsert(db, 'spool', rows, '(run, list, key) do update set body = excluded.body');
  }

  async *values(view: View): AsyncGenerator<Value[]> {
    for await (const { rows } of pagesOf(this.#rows(view), { key: '' }, PAGE_SIZE))
      yield rows.map(contentOf<Value>);
  }

  async readAll(view: View): Promise<Value[]> {
    return (await collect(this.values(view))).flat();
  }

  async read(view: View, keys: Iterable<string>): Promise<Map<string, Value>> {
    const rows = await whereIn(this.#rows(view), 'key', keys);

    return new Map(rows.map((row) => [row.key, contentOf<Value>(row)]));
  }

  #rows({ db, run }: View): SelectQueryBuilder<Tables, 'spool', { key: string; body: string }> {
    return db
      .selectFrom('spool')
      .select(['key', 'body'])
      .where((row) => row.and({ run, list: this.#list }));
  }
}
