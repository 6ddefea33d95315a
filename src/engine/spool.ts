import type { SelectQueryBuilder } from 'kysely';
import { collect } from '../model/collections.js';
import type { Cursor, Page } from '../model/reads.js';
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

    // Shards can put the same keys, and would deadlock if each put them in its own order.
    const rows = [...entries.keys()].sort().map((key) => ({
      run,
      list,
      key,
      body: JSON.stringify(entries.get(key)),
    }));

    return bulkInsert(db, 'spool', rows, '(run, list, key) do update set body = excluded.body');
  }

  async *pages(view: View, [key = '']: Cursor = []): AsyncGenerator<Page<Value>> {
    for await (const { rows, last } of pagesOf(this.#rows(view), { key }, PAGE_SIZE))
      yield { items: rows.map(contentOf<Value>), cursor: [last.key] };
  }

  async readAll(view: View): Promise<Value[]> {
    return (await collect(this.pages(view))).flatMap(({ items }) => items);
  }

  async read(view: View, keys: Iterable<string>): Promise<Map<string, Value>> {
    const rows = await whereIn(this.#rows(view), 'key', keys);

    return new Map(rows.map((row) => [row.key, contentOf<Value>(row)]));
  }

  /** Frees its space for the rest of the run. */
  async clear({ db, run }: View): Promise<void> {
    await db
      .deleteFrom('spool')
      .where((row) => row.and({ run, list: this.#list }))
      .execute();
  }

  #rows({ db, run }: View): SelectQueryBuilder<Tables, 'spool', { key: string; body: string }> {
    return db
      .selectFrom('spool')
      .select(['key', 'body'])
      .where((row) => row.and({ run, list: this.#list }));
  }
}
