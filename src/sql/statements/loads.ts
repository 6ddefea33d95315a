// Reads the statements that load a table: INSERT, COPY INTO and LOAD DATA.

import { SqlError } from '../lineage.js';
import { type TableReference, toReference } from '../names.js';
import { findKeyword, joined, splitAt, sql, startsQuery, type Term, TermReader } from '../terms.js';
import { unquoted } from '../tokens.js';
import { refuseVariables } from '../variable-names.js';
import { namesIn } from './create.js';
import { pathOption } from './options.js';
import type { Feed, Statement } from './statement.js';

const CLAUSES_AFTER_FROM =
  'LATERAL WHERE GROUP HAVING QUALIFY WINDOW ORDER SORT CLUSTER DISTRIBUTE LIMIT'.split(' ');

export function readInsert(reader: TermReader): Statement {
  reader.takes('INSERT');
  reader.takes('WITH', 'SCHEMA', 'EVOLUTION');
  reader.skipAny('INTO', 'OVERWRITE', 'ONCE');

  const isDirectory =
    reader.takes('LOCAL', 'DIRECTORY') ||
    (reader.peek(1)?.key !== '.' && reader.takes('DIRECTORY'));
  if (!isDirectory) reader.takes('TABLE');

  const directory = isDirectory ? directoryIn(reader.terms.slice(reader.at)) : undefined;
  const start = reader.at;
  const writes = isDirectory ? directory : toReference(reader.name());
  const target = reader.terms.slice(start, reader.at);

  const feed = readFeed(reader);
  if (isDirectory) return { operation: 'INSERT', writes, feeds: [{ ...feed, naming: 'name' }] };

  const clauses = reader.terms.slice(start + target.length, -feed.query.length);

  return { operation: 'INSERT', writes, feeds: [...replacedRows(target, clauses), feed] };
}

/** PARTITION, REPLACE USING and REPLACE WHERE name the target's own columns. */
function replacedRows(target: Term[], clauses: Term[]): Feed[] {
  const reader = new TermReader(clauses);
  const conditions: Term[][] = [];

  while (reader.peek()) {
    if (reader.takes('REPLACE', 'WHERE')) conditions.push(reader.until('BY'));
    else if (reader.takes('PARTITION') || reader.takes('REPLACE', 'USING'))
      conditions.push(...splitAt(',', reader.group() ?? []).map((entry) => entry.slice(0, 1)));
    else reader.at += 1;
  }

  if (conditions.length === 0) return [];

  const query = sql`SELECT ${joined(conditions)} FROM ${target}`;

  return [{ query, naming: 'filter', picksReplacedRows: true }];
}

/** Splits `FROM s INSERT INTO a SELECT x INSERT INTO b SELECT y` into a statement for each target. */
export function readInserts(from: Term[], body: Term[]): Statement[] {
  return splitAt('INSERT', body)
    .slice(1)
    .map((terms) => {
      const clauses = findKeyword(terms, CLAUSES_AFTER_FROM, findKeyword(terms, ['SELECT']));

      return readInsert(
        new TermReader(sql`INSERT ${terms.slice(0, clauses)} ${from} ${terms.slice(clauses)}`),
      );
    });
}

export function readCopy(reader: TermReader): Statement {
  if (!reader.takes('COPY', 'INTO')) return { operation: 'COPY', feeds: [] };

  const statement = { operation: 'COPY', writes: toReference(reader.name()), feeds: [] };

  reader.until('FROM');
  reader.takes('FROM');

  const select = reader.group();
  if (select === undefined) return { ...statement, reads: pathAt(reader.peek()) };

  const from = findKeyword(select, ['FROM']);
  const files = select.slice(from + 1, from + 2);

  pathAt(files[0]);

  return {
    ...statement,
    feeds: [{ query: sql`${select.slice(0, from)} FROM read_files(${files})`, naming: 'name' }],
  };
}

export function readRestore(reader: TermReader): Statement {
  reader.takes('RESTORE');
  reader.takes('TABLE');

  return { operation: 'RESTORE', writes: toReference(reader.name()), feeds: [] };
}

export function readLoad(reader: TermReader): Statement {
  reader.until('INPATH');
  const reads = pathAt(reader.peek(1));

  reader.until('TABLE');
  reader.takes('TABLE');

  return { operation: 'COPY', reads, writes: toReference(reader.name()), feeds: [] };
}

/** Reads the clauses between an INSERT's target and its query, and then the query. */
function readFeed(reader: TermReader): Feed {
  let naming: Feed['naming'] = 'position';
  let except: string[] = [];
  let isAtStart = true;

  while (!isQueryNext(reader)) {
    if (reader.peek() === undefined) throw new SqlError('syntax', 'The INSERT has no query.');

    if (reader.takes('PARTITION')) {
      // A partition column with a fixed value is not filled by the query.
      const fixed = splitAt(',', reader.group() ?? []).filter((entry) => entry.length > 1);

      except = fixed.flatMap(namesIn);
    } else if (reader.takes('BY', 'NAME')) naming = 'name';
    else if (reader.takes('WITH')) reader.group();
    else if (isAtStart && reader.peek()?.kind === 'group') naming = namesIn(reader.group() ?? []);
    else {
      isAtStart &&= !/^(REPLACE|USING|ROW|STORED)$/.test(reader.peek()?.key ?? '');
      reader.at += 1;
    }
  }

  return { query: reader.rest(), naming, except };
}

/** Not misled by `WITH (…)`, which gives options, or by a subquery inside REPLACE WHERE. */
function isQueryNext(reader: TermReader): boolean {
  const next = reader.peek();

  if (next?.key === 'WITH')
    return reader.peek(1)?.kind !== 'group' && reader.peek(1)?.key !== 'SERDEPROPERTIES';
  if (
    next?.kind === 'group' &&
    /^(IN|EXISTS|=|<|>)$/.test(reader.peek(-1)?.key ?? '') &&
    reader.peek(-2)?.key !== 'NOT'
  )
    return false;

  return startsQuery(next);
}

/** The location comes right after DIRECTORY, or else in the option `path`. */
function directoryIn(terms: Term[]): TableReference | undefined {
  const [first] = terms;
  if (first?.kind === 'string') return pathAt(first);

  const path = pathOption(terms);

  return path && pathAt(path);
}

function pathAt(term: Term | undefined): TableReference {
  if (term?.kind !== 'string' && term?.kind !== 'name')
    throw new SqlError('syntax', 'A location in quotes is missing.');

  if (term.kind === 'name') refuseVariables(term.text);

  return { path: unquoted(term) };
}
