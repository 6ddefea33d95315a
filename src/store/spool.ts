import { inBatches, walk } from './batches.js';
import type { View } from './schema.js';

const PAGE_SIZE = 500;

/** A named list of values by key, which lasts as long as its run is uncommitted. */
export class Spool<Value> {
  readonly #list: string;

  constructor(...name: string[]) {
    this.#list = JSON.stringify(name);
  }

  async put({ db, run }: View, entries: ReadonlyMap<string, Value>): Promise<void> {
    const rows = [...entries].map(([key, value]) => ({
      run,
      list: this.#list,
      key,
      body: JSON.stringify(value),
    }));

    await inBatches(rows, (batch) =>
      db
        .insertInto('spool')
        .values(batch)
        .onConflict((conflict) =>
          conflict
            .columns(['run', 'list', 'key'])
            .doUpdateSet(({ ref }) => ({ body: ref('excluded.body') })),
        )
        .execute(),
    );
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
