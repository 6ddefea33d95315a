import { backtick } from '../../model/names.js';
import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { joined, splitAt, sql, startsQuery, type Term, TermReader } from '../terms.js';
import { tokenise } from '../tokens.js';
import { changesQuery } from './changes.js';
import { metricViewFeeds } from './metric-views.js';
import { pathOption } from './options.js';
import type { Feed, Statement } from './statement.js';

export const MODIFIERS =
  `CREATE OR REPLACE REFRESH GLOBAL LOCAL TEMP TEMPORARY EXTERNAL MATERIALIZED STREAMING
  INCREMENTAL LIVE PRIVATE`.split(/\s+/);

const PIPELINE_MODIFIERS = ['REFRESH', 'LIVE', 'STREAMING', 'MATERIALIZED'];

export function readCreate(reader: TermReader): Statement {
  const modifiers = reader.skipAny(...MODIFIERS);
  const isView = reader.takes('VIEW');
  if (!isView && !reader.takes('TABLE')) return { operation: 'CREATE', feeds: [] };

  reader.takes('IF', 'NOT', 'EXISTS');

  const statement: Statement = {
    operation: 'CREATE',
    feeds: [],
    writes: toReference(reader.name()),
    isTemporary: modifiers.includes('TEMP') || modifiers.includes('TEMPORARY'),
    isPipeline: modifiers.some((word) => PIPELINE_MODIFIERS.includes(word)),
    creates: true,
    creation: creationOf(modifiers),
    isView: isView && !modifiers.includes('MATERIALIZED'),
  };

  if (reader.takes('LIKE')) return { ...statement, reads: toReference(reader.name()) };

  const columns = startsQuery(reader.peek()) ? [] : namesIn(reader.group() ?? []);
  const clauses = reader.terms.slice(reader.at);
  const source = findSource(reader);
  if (source === undefined)
    return { ...statement, feeds: isView ? feedsWithoutQuery(clauses, columns) : [] };

  const { query, clone } = source;

  return { ...statement, clone, feeds: [{ query, naming: columns.length > 0 ? columns : 'name' }] };
}

/** A view with no query is a metric view, or else lies over some files. */
function feedsWithoutQuery(clauses: Term[], columns: string[]): Feed[] {
  const body = clauses.findLast(
    (_, at) => clauses[at - 1]?.key === 'AS' || clauses[at - 1]?.key === 'YAML',
  );
  if (body?.kind === 'string') return metricViewFeeds(body);

  const path = pathOption(clauses);
  if (path === undefined) return [];

  const list =
    columns.length > 0 ? joined(columns.map((name) => tokenise(backtick(name)))) : sql`*`;

  return [{ query: sql`SELECT ${list} FROM read_files(${[path]})`, naming: 'name' }];
}

/** A pipeline runs its CREATE again and again, and updates the table in place. */
function creationOf(modifiers: string[]): Statement['creation'] {
  if (modifiers.includes('REPLACE')) return 'replace';

  return modifiers.includes('REFRESH') || modifiers.includes('LIVE') ? null : 'new';
}

export function isConstraint([first, second]: Term[]): boolean {
  return (
    first?.key === 'CONSTRAINT' ||
    (second?.key === 'KEY' && /^(PRIMARY|FOREIGN)$/.test(first?.key ?? ''))
  );
}

/** The names in a list of column definitions, skipping any constraints. */
export function namesIn(list: Term[]): string[] {
  return splitAt(',', list)
    .filter((entry) => entry.length > 0 && !isConstraint(entry))
    .map((entry) => new TermReader(entry).name().at(-1)?.toLowerCase() ?? '');
}

/** Skips clauses until the query starts. Some have an AS of their own: `STORED AS PARQUET`. */
function findSource(reader: TermReader): { query: Term[]; clone?: Statement['clone'] } | undefined {
  for (; reader.peek(); reader.at += 1) {
    const previous = reader.peek(-1)?.key ?? '';
    const next = reader.peek();

    if (reader.takes('AUTO', 'CDC')) return { query: changesQuery(reader) };

    if (next?.key === 'CLONE' && previous !== '.') {
      const start = reader.at + 1;

      reader.at = start;
      reader.name();

      return {
        query: sql`SELECT * FROM ${reader.terms.slice(start, reader.at)}`,
        clone: previous === 'SHALLOW' ? 'shallow_clone' : 'deep_clone',
      };
    }

    const followsAs = previous === 'AS' && !/^(STORED|DEFINED)$/.test(reader.peek(-2)?.key ?? '');
    const isCte =
      next?.key === 'WITH' &&
      reader.peek(2)?.key === 'AS' &&
      reader.peek(3)?.kind === 'group' &&
      reader.peek(4) !== undefined;
    const isBare =
      next?.key === 'SELECT' ||
      isCte ||
      (next?.kind === 'group' && /^(SELECT|WITH|\()$/.test(next.terms[0]?.key ?? ''));

    if (isBare || (followsAs && startsQuery(next))) return { query: reader.rest() };

    // A metric view has a string after AS, and no query.
    if (followsAs && next?.kind !== 'string') throw new SqlError('syntax', 'No query follows AS.');
  }

  if (reader.terms.at(-1)?.key === 'AS') throw new SqlError('syntax', 'No query follows AS.');

  return undefined;
}
