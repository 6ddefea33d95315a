import { zipObject } from 'es-toolkit/array';
import { groupBy, largest } from '../../src/model/collections.js';
import { dayOf } from '../../src/model/time.js';
import { EVENT_RELATIONS } from '../../src/sources/databricks/event-relations.js';
import { TableMembership } from '../../src/sources/databricks/membership/table-membership.js';
import { render } from '../../src/sources/databricks/queries/fragments.js';
import { SystemTableReader } from '../../src/sources/databricks/system-table-reader.js';
import { summariseDays } from '../../src/sources/export/unity/event-days.js';
import { SavedLists } from '../../src/sources/export/unity/saved-lists.js';
import { Tables } from './shared-duckdb.js';
import { selectSaved } from './system-tables.js';

/**
 * Has an export source take an estate's rows from memory. The real queries and steps run, but no
 * CSV is read or staged, which is most of the cost of a small harvest.
 */
export function seedExport(source, estate, pageSize = 1000) {
  const loaded = new Tables();
  loaded.load([...estate.rows].map(([name, rows]) => [`sys_${name}`, selectSaved(name, rows)]));

  const tables = {
    isLive: false,
    nameOf: (name) => `sys_${name}`,
    survey: async (wanted) => surveyOf(estate, wanted),
    close: async () => {},

    async *query(query) {
      const { text, parameters } = render(query, '$');
      const { columns, rows } = await loaded.query(text, parameters);
      const names = columns.map(({ name }) => name);

      yield rows.map((row) => zipObject(names, row));
    },
  };

  source.files.areStaged = false;
  source.open = async () =>
    new SystemTableReader(
      tables,
      new SavedLists({ path: source.place, encoding: 'utf-8' }),
      new TableMembership(tables, { pageSize, isNamed: false }),
      { reads: source.reads, pageSize },
    );
}

function surveyOf({ rows }, wanted) {
  const statusOf = (name) =>
    rows.has(name)
      ? { state: 'readable', lacks: [] }
      : {
          state: 'absent',
          problem: `The export has no file for ${name}.`,
          cure: `Add ${name}.csv.`,
        };

  const days = EVENT_RELATIONS.filter(({ relation }) => wanted.includes(relation)).flatMap(
    ({ relation, log, timeColumns: [time] }) =>
      [...groupBy(rows.get(relation) ?? [], (row) => dayOf(Date.parse(row[time])))].map(
        ([day, events]) => ({
          log,
          day,
          newest: largest(events.map((row) => Date.parse(row[time]))),
          checksum: JSON.stringify(events),
        }),
      ),
  );
  const { newest, signatures } = summariseDays(days);

  return {
    relations: Object.fromEntries(wanted.map((name) => [name, statusOf(name)])),
    now: newest ?? Date.now(),
    signatures,
    principal: null,
    notes: [],
  };
}
