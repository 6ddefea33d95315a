import { groupBy, largest } from '../../src/model/collections.js';
import { dayOf } from '../../src/model/time.js';
import { EVENT_RELATIONS } from '../../src/sources/databricks/event-relations.js';
import { TableMembership } from '../../src/sources/databricks/membership/table-membership.js';
import { render } from '../../src/sources/databricks/queries/fragments.js';
import { relation, sqlTypeOf } from '../../src/sources/databricks/relations.js';
import { SystemTableReader } from '../../src/sources/databricks/system-table-reader.js';
import { literal } from '../../src/sources/export/unity/duckdb.js';
import { summariseDays } from '../../src/sources/export/unity/event-days.js';
import { SavedLists } from '../../src/sources/export/unity/saved-lists.js';
import { openDuckDb } from './system-tables.js';

let duckDb;

/**
 * Has an export source take an estate's rows from memory. The real queries and steps run, but no
 * CSV is read or staged, which is most of the cost of a small harvest. Gives a function to call after.
 */
export async function seedExport(source, estate, pageSize = 1000) {
  duckDb ??= openDuckDb();

  const connection = await (await duckDb).instance.connect();
  await connection.run([...estate.rows].map(([name, rows]) => tableOf(name, rows)).join(';'));

  // A connection streams one result at a time, and its temporary tables are its own.
  const tables = {
    isLive: false,
    nameOf: (name) => `export_${name}`,
    survey: async (wanted) => surveyOf(estate, wanted),
    close: async () => {},

    async *query(query) {
      const { text, parameters } = render(query, '$');

      yield (await connection.runAndReadAll(text, parameters)).getRowObjectsJS();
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

  return () => connection.closeSync();
}

function tableOf(name, rows) {
  const columns = Object.entries(relation(name).columns);
  const types = columns.map(([column, type]) => `"${column}" ${sqlTypeOf(type)}`).join(', ');
  const shape = JSON.stringify(`STRUCT(${types})[]`);

  // As in a CSV file, an empty cell is NULL. Unity Catalog keeps names in lower case.
  const cell = (value, type) => (type === 'name' ? value?.toLowerCase() : value);
  const cells = rows.map((row) =>
    Object.fromEntries(
      columns.map(([column, type]) => [
        column,
        row[column] === '' ? null : cell(row[column], type),
      ]),
    ),
  );

  return `CREATE TEMP TABLE export_${name} AS
    SELECT unnest(from_json_strict(${literal(JSON.stringify(cells, (_, value) => value ?? null))}, ${literal(shape)}), max_depth := 2)`;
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
