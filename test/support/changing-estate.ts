import fc from 'fast-check';
import { ExportBuilder } from '../../src/demo/export-builder.js';
import { DAY } from './estates.js';

const HOUR = 3_600_000;
const FIRST_DAY = Date.parse('2025-03-01T00:00:00Z');

export const WINDOW_DAYS = 6;

const TABLES = ['c.s.orders', 'c.s.orders_copy', 'c.s.people', 'c.t.orders', 'e.s.people'];
const VIEWS = ['c.s.open_orders', 'c.s.summary'];
const COLUMNS = ['id', 'ssn', 'city', 'amount', 'note'];
const PATHS = ['s3://lake/one', 's3://lake/two'];

const STATEMENTS = [
  'SELECT id, city FROM $from WHERE amount > 5',
  'SELECT ssn FROM $from JOIN $to USING (id)',
  'INSERT INTO $to SELECT * FROM $from',
  'INSERT INTO $to SELECT city, id FROM $from',
  'INSERT INTO $to (id, note) SELECT id, city FROM $from',
  'CREATE OR REPLACE TABLE $to AS SELECT * FROM $from',
  'DELETE FROM $to WHERE id = 7',
];

const VIEW_TEXTS = [
  'SELECT * FROM $from',
  'SELECT id, city FROM $from',
  'SELECT ssn AS id, note AS city FROM $from JOIN c.s.people USING (id)',
  'not a query',
];

/** What a workspace holds on some day, and all that has happened in it. */
export class ChangingEstate {
  today = 0;
  tables = new Map();
  /** Lineage events and statements, oldest addition first. */
  history = [];

  constructor(past) {
    for (const name of TABLES) this.create(name, { columns: COLUMNS.slice(0, 4) });
    this.create(VIEWS[0], { columns: ['id', 'city'], view: 'SELECT id, city FROM orders' });

    this.pass({ daysLater: WINDOW_DAYS, activity: past, changes: [] });
  }

  pass({ daysLater, activity, changes }) {
    this.today += daysLater;

    for (const { kind, ...given } of [...activity, ...changes]) CHANGES[kind].apply(this, given);
  }

  /** An hour of a day that is counted back from today. */
  time({ daysAgo, hour }) {
    return FIRST_DAY + (this.today - daysAgo) * DAY + hour * HOUR;
  }

  create(name, details) {
    this.tables.set(name, { ...details, alteredAt: this.time({ daysAgo: 0, hour: 6 }) });
  }

  alter(name, change) {
    const table = this.tables.get(name);

    if (table) this.create(name, { ...table, ...change(table) });
  }

  /** Replaces the nth newest entry of the history with those that `change` gives. */
  correct(nth, change) {
    const index = this.history.length - 1 - (nth % this.history.length);

    if (index >= 0) this.history.splice(index, 1, ...change(this.history[index]));
  }

  toExport() {
    const now = this.time({ daysAgo: 0, hour: 12 });
    const estate = new ExportBuilder(now).add('views').add('table_tags').add('table_privileges');

    // It reaches back past every window, so no day is remembered for having dropped out of it.
    estate.event('c.s.old', 'c.s.older', {
      at: FIRST_DAY - 30 * DAY,
      sql: 'SELECT 1',
      columns: [['id', 'id']],
    });

    for (const [name, { columns, tag, reader, ...details }] of this.tables) {
      estate.table(
        name,
        columns.map((column) => `${column} string`),
        details,
      );

      if (tag) estate.tag(name, tag);
      if (reader) estate.grant(name, reader, 'SELECT');
    }

    for (const { ends, sql, ...details } of this.history) {
      if (ends) estate.event(...ends, { sql, ...details });
      else estate.statement(sql, details);
    }

    return estate;
  }
}

const oneOf = (values) => fc.constantFrom(...values);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

// Few names, so that changes meet each other.
const table = fc.oneof(oneOf(TABLES.slice(0, 2)), oneOf(TABLES));
const tableOrView = fc.oneof(table, table, oneOf(VIEWS));
const end = fc.oneof(
  { weight: 6, arbitrary: tableOrView },
  { weight: 1, arbitrary: oneOf([null, 'c.s.unlisted', ...PATHS]) },
);
const column = oneOf(COLUMNS);
const columns = fc.shuffledSubarray(COLUMNS, { minLength: 2 });
const user = oneOf(['ann@example.com', 'bo@example.com']);
const nth = fc.oneof(fc.nat(11), fc.nat(60));

const hour = oneOf([12, 0, 23]);
const lately = { daysAgo: fc.nat(1), hour };
const anyTime = { daysAgo: fc.nat(WINDOW_DAYS + 1), hour };

/** SQL with its names written whole, or without their catalog. */
const sqlOf = (templates) =>
  fc
    .tuple(oneOf(templates), tableOrView, table, oneOf([0, 0, 2]))
    .map(([text, from, to, cut]) => text.replace('$from', from.slice(cut)).replace('$to', to));

// Each kind of step says what it takes, what it does, and how often it is chosen.

/** The work of an ordinary day. */
const activityAt = (when) => ({
  'lineage event': {
    takes: {
      ...when,
      from: end,
      to: end,
      by: maybe(fc.tuple(oneOf(['JOB', 'NOTEBOOK']), oneOf(['1', '2']))),
      type: oneOf(['TABLE', 'VIEW']),
      sql: maybe(sqlOf(STATEMENTS)),
      mappings: fc.array(fc.tuple(column, column), { maxLength: 2 }),
      user,
    },
    apply: (estate, { from, to, type, mappings, by, sql, user, ...moment }) =>
      estate.history.push({
        ends: [from, to],
        at: estate.time(moment),
        columns: mappings,
        more: { source_type: type },
        by,
        sql,
        user,
      }),
  },
  statement: {
    takes: { ...when, sql: sqlOf(STATEMENTS), user },
    apply: (estate, { sql, user, ...moment }) =>
      estate.history.push({ sql, user, at: estate.time(moment) }),
  },
  'run again': {
    takes: { ...when, nth, by: maybe(oneOf([['PIPELINE', '3']])) },
    apply: (estate, { nth, by, ...moment }) =>
      estate.correct(nth, (entry) => [
        entry,
        { ...entry, at: estate.time(moment), by: by ?? entry.by },
      ]),
  },
});

/** All else that can happen. To test another kind of change, add it here. */
const CHANGES = {
  ...activityAt(anyTime),
  'remove from history': {
    weight: 4,
    takes: { nth },
    apply: (estate, { nth }) => estate.correct(nth, () => []),
  },
  'correct a time': {
    takes: { ...anyTime, nth },
    apply: (estate, { nth, ...moment }) =>
      estate.correct(nth, (entry) => [{ ...entry, at: estate.time(moment) }]),
  },
  'correct a text and its mappings': {
    takes: { nth, sql: sqlOf(STATEMENTS) },
    apply: (estate, { nth, sql }) =>
      estate.correct(nth, (entry) => [{ ...entry, sql, columns: entry.columns?.slice(1) }]),
  },
  'misdate by decades': {
    takes: { nth },
    apply: (estate, { nth }) =>
      estate.correct(nth, (entry) => [{ ...entry, at: Date.parse('2262-01-01T12:00:00Z') }]),
  },
  drop: {
    weight: 2,
    takes: { name: tableOrView },
    apply: (estate, { name }) => estate.tables.delete(name),
  },
  rename: {
    takes: { from: tableOrView, to: tableOrView },
    apply(estate, { from, to }) {
      const details = estate.tables.get(from);

      if (estate.tables.delete(from)) estate.create(to, details);
    },
  },
  'create or replace a table': {
    weight: 2,
    takes: { name: tableOrView, columns, path: maybe(oneOf(PATHS)) },
    apply: (estate, { name, ...details }) => estate.create(name, details),
  },
  'create or replace a view': {
    weight: 2,
    takes: { name: oneOf(VIEWS), columns, view: sqlOf(VIEW_TEXTS) },
    apply: (estate, { name, ...details }) => estate.create(name, details),
  },
  'add or drop a column': {
    weight: 2,
    takes: { name: table, column },
    apply: (estate, { name, column }) =>
      estate.alter(name, ({ columns }) => ({
        columns: columns.includes(column)
          ? columns.filter((each) => each !== column)
          : [...columns, column],
      })),
  },
  'comment, tag and grant': {
    takes: {
      name: tableOrView,
      comment: maybe(oneOf(['Kept by finance'])),
      tag: maybe(oneOf(['certified', 'deprecated', 'pii'])),
      reader: maybe(user),
    },
    apply: (estate, { name, ...details }) => estate.alter(name, () => details),
  },
};

const record = (fields) => fc.record(fields, { noNullPrototype: true });

function stepsOf(kinds, maxLength) {
  const steps = Object.entries(kinds).map(([kind, { weight = 1, takes }]) => ({
    weight,
    arbitrary: record({ kind: fc.constant(kind), ...takes }),
  }));

  return fc.array(fc.oneof(...steps), { maxLength, size: 'max' });
}

/** What happened before the first harvest. */
export const past = stepsOf(activityAt(anyTime), 60);

/** What happens between one harvest and the next. */
export const interval = record({
  daysLater: oneOf([1, 1, 0, 3]),
  activity: stepsOf(activityAt(lately), 12),
  changes: stepsOf(CHANGES, 6),
});
