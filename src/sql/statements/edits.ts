import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { joined, splitAt, sql, type Term, TermReader } from '../terms.js';
import { namesIn } from './create.js';
import type { Feed, Statement } from './statement.js';

// Reads UPDATE, DELETE and MERGE, each as the SELECTs that would compute its new values.

export function readUpdate(reader: TermReader): Statement {
  reader.takes('UPDATE');

  const target = reader.until('SET');
  expect(reader, 'SET');

  const assignments = reader.until('FROM', 'WHERE');
  const from = reader.takes('FROM') ? sql`${target}, ${reader.until('WHERE')}` : target;
  const feed = assignmentFeed(assignments, target, from);

  return edit('UPDATE', target, [{ ...feed, query: sql`${feed.query} ${reader.rest()}` }]);
}

export function readDelete(reader: TermReader): Statement {
  reader.takes('DELETE');
  reader.takes('FROM');

  const target = reader.until('USING', 'WHERE');
  const from = reader.takes('USING') ? sql`${target}, ${reader.until('WHERE')}` : target;

  return edit('DELETE', target, [
    { query: sql`SELECT 1 FROM ${from} ${reader.rest()}`, naming: 'filter' },
  ]);
}

export function readMerge(reader: TermReader): Statement {
  reader.takes('MERGE');

  const evolves = reader.takes('WITH', 'SCHEMA', 'EVOLUTION');
  reader.takes('INTO');

  const target = reader.until('USING');
  expect(reader, 'USING');

  const source = reader.until('ON');
  expect(reader, 'ON');

  const both = sql`${target}, ${source}`;
  const conditions = [reader.until('WHEN')];
  const feeds: Feed[] = [];

  while (reader.takes('WHEN')) {
    reader.skipAny('NOT', 'MATCHED');

    const hasNoSource = reader.takes('BY', 'SOURCE');
    reader.takes('BY', 'TARGET');

    if (reader.takes('AND')) conditions.push(reader.until('THEN'));
    expect(reader, 'THEN');

    const action = new TermReader(reader.until('WHEN'));
    const isUpdate = action.takes('UPDATE', 'SET');

    if (!isUpdate && !action.takes('INSERT')) expect(action, 'DELETE');
    else if (action.peek()?.key === '*') {
      feeds.push({
        query: sql`SELECT ${action.rest()} FROM ${source}`,
        naming: evolves ? 'name' : 'match',
        fillsTarget: !isUpdate,
      });
    } else {
      feeds.push(
        isUpdate
          ? assignmentFeed(action.rest(), target, hasNoSource ? target : both)
          : insertFeed(action, source),
      );
    }
  }

  const filter: Feed = { query: sql`SELECT ${joined(conditions)} FROM ${both}`, naming: 'filter' };

  return edit('MERGE', target, [...feeds, filter]);
}

function edit(operation: string, target: Term[], feeds: Feed[]): Statement {
  return {
    operation,
    writes: toReference(new TermReader(target).name()),
    feeds,
    editsInPlace: true,
  };
}

function assignmentFeed(list: Term[], target: Term[], from: Term[]): Feed {
  const last = target.at(-1);
  const targetNames = [
    ...new TermReader(target).name(),
    ...(last && last.kind !== 'group' ? namesIn([last]) : []),
  ].map((part) => part.toLowerCase());

  const assignments = splitAt(',', list).map((terms) => {
    const reader = new TermReader(terms);
    const parts = reader.name().map((part) => part.toLowerCase());
    expect(reader, '=');

    // The column may be preceded by the target's name, and followed by a struct's field.
    const column = parts.find(
      (part, index) => index === parts.length - 1 || !targetNames.includes(part),
    );

    return { column: column ?? '', value: reader.rest() };
  });

  return {
    query: sql`SELECT ${joined(assignments.map(({ value }) => withoutDefault(value)))} FROM ${from}`,
    naming: assignments.map(({ column }) => column),
  };
}

function insertFeed(action: TermReader, source: Term[]): Feed {
  const columns = action.group();
  expect(action, 'VALUES');

  const values = splitAt(',', action.group() ?? []).map(withoutDefault);

  return {
    query: sql`SELECT ${joined(values)} FROM ${source}`,
    naming: columns ? namesIn(columns) : 'position',
  };
}

function withoutDefault(value: Term[]): Term[] {
  return value.length === 1 && value[0]?.key === 'DEFAULT' ? sql`NULL` : value;
}

function expect(reader: TermReader, key: string): void {
  if (!reader.takes(key)) throw new SqlError('syntax', `${key} is missing.`);
}
