import { dayOf } from '../../../src/model/time.js';
import { estateOf } from '../../support/estates.js';
import { seeded } from '../../support/project.js';
import { ago } from '../impact/estate.js';

const TYPES = ['bigint', 'string', 'date', 'double', 'boolean', 'timestamp'];
const PARTS = ['key', 'label', 'opened', 'weight', 'flag', 'stamp'];

/** Six columns that only the tables about this subject have. */
export const columnsAbout = (subject) => PARTS.map((part, at) => `${subject}${part} ${TYPES[at]}`);

/** An estate whose history goes back 90 days, with short ways to say how each table came about. */
export function company() {
  const estate = estateOf('zz.zz.clock');
  const columns = new Map();

  for (const days of [0, 89])
    estate.event('zz.zz.clock', null, { at: ago(days), sql: 'SELECT * FROM zz.zz.clock' });

  return Object.assign(estate, {
    /** A table of which nothing is recorded. `like` is a subject, another table, or columns. */
    idle(name, like, { days = 200, ...details } = {}) {
      columns.set(name, Array.isArray(like) ? like : (columns.get(like) ?? columnsAbout(like)));

      return this.table(name, columns.get(name), { alteredAt: ago(days), ...details });
    },

    /** A table that a job loads, and a dashboard reads. */
    live(name, like, details = {}) {
      return this.idle(name, like, { days: 600, ...details })
        .loaded(name)
        .read(name);
    },

    loaded(name, from = `s3://landing/${name}`, days = [0, 1, 2]) {
      for (const each of days) this.event(from, name, { at: ago(each), by: ['JOB', name] });

      return this;
    },

    read(name, days = 0) {
      return this.event(name, null, { at: ago(days), by: ['DASHBOARD_V3', name], user: 'viewer' });
    },

    /** A table that a notebook made from another. With `how: null` it left no SQL. */
    copied(name, source, { how = 'AS SELECT * FROM', where = '', days = 50, ...details } = {}) {
      const { like = source, mappings, by = ['NOTEBOOK', 'n'], ...more } = details;
      const sql = how === null ? undefined : `CREATE TABLE ${name} ${how} ${source} ${where}`;

      return this.idle(name, like, { days, ...more }).event(source, name, {
        at: ago(days),
        by,
        sql,
        columns: mappings,
      });
    },

    sized(name, mebibytes, more = {}) {
      const [catalog_name, schema_name, table_name] = name.split('.');

      return this.add('table_metrics_history', {
        snapshot_date: dayOf(ago(1)),
        table_id: name,
        catalog_name,
        schema_name,
        table_name,
        active_bytes: mebibytes * 2 ** 20,
        ...more,
      });
    },
  });
}

/** Harvests an estate, and gives its plan by table. */
export async function planned(estate, topLevel = {}, keys = {}) {
  const { project } = await seeded(estate, keys, topLevel);

  return { project, ...(await planOf(project)) };
}

export async function planOf(project) {
  const plan = await project.json('cleanup');
  const entry = (name) => plan.copies.find(({ table }) => table === name);

  return {
    plan,
    entry,
    verdict: (name) => entry(name)?.verdict,
    holds: (name) => entry(name)?.holds.map(({ kind }) => kind),
  };
}
