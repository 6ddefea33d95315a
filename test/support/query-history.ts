import { dayOf, startOfDay } from '../../src/model/time.js';
import { DAY, estateOf, RECENTLY } from './estates.js';

export const NOON = startOfDay(dayOf(RECENTLY - DAY)) + DAY / 2;

export const INSERT = 'INSERT INTO c.s.b SELECT * FROM c.s.a';
export const MERGE =
  'MERGE INTO c.s.made m USING c.s.a a ON m.id = a.id WHEN MATCHED THEN UPDATE SET note = a.amount';

/** Two statements with lineage, five without, one that failed and one from before the window. */
export function queryHistory() {
  return estateOf('c.s.a', 'c.s.b', 'c.s.made', 'c.s.idle', 'd.s.x')
    .event('c.s.a', 'c.s.b', { sql: INSERT, user: 'loader', at: NOON })
    .event('c.s.b', null, { sql: 'SELECT note FROM b WHERE id > 0', user: 'dash', at: NOON })
    .statement('SELECT amount FROM c.s.a WHERE id = 1', { user: 'dash', at: NOON })
    .statement("select amount from c.s.a where id = 'two words'", { user: 'constructor', at: NOON })
    .statement(MERGE, { user: 'loader', at: NOON - DAY })
    .statement('SET x = 1', { at: NOON })
    .statement('SELECT * FROM idle', { at: NOON })
    .statement('SELECT * FROM c.s.idle', { at: NOON, more: { execution_status: 'FAILED' } })
    .statement('SELECT * FROM c.s.idle', { at: NOON - 100 * DAY });
}
