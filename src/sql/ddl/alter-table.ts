import { SqlError } from '../lineage.js';
import { type TableReference, toReference } from '../names.js';
import { splitAt, type Term, TermReader } from '../terms.js';
import { readColumnDefinitions, readType } from './column-definitions.js';
import type { ColumnEdit, Ddl } from './ddl.js';

/** How the clauses start that leave a table's name, columns and types as they are. */
const HARMLESS = new RegExp(
  `^(${[
    'SET|UNSET|OWNER TO|CLUSTER BY|CLUSTERED BY|PARTITION|RECOVER PARTITIONS|DEFAULT COLLATION',
    'ENABLE|DISABLE|INHERIT|WITH SCHEMA|REPLACE PARTITIONED BY|(ADD|ALTER|DROP) (SCHEDULE|TRIGGER)',
    '(ADD|DROP) (IF (NOT )?EXISTS )?(CONSTRAINT|PARTITION|PRIMARY KEY|FOREIGN KEY|CHECK)',
    'DROP (ROW FILTER|FEATURE(?! $))',
  ].join('|')}) `,
);

const HARMLESS_ON_COLUMN = ['COMMENT', 'SET', 'UNSET', 'DROP', 'FIRST', 'AFTER', 'SYNC'];

/** Reads what follows the name in an ALTER TABLE or ALTER VIEW. */
export function readAlterations(table: TableReference, terms: Term[]): Ddl[] {
  return splitClauses(terms).flatMap((clause): Ddl | [] => {
    if (
      HARMLESS.test(
        `${clause
          .slice(0, 5)
          .map(({ key }) => key)
          .join(' ')} `,
      )
    )
      return [];

    const reader = new TermReader(clause);

    if (reader.takes('RENAME', 'TO'))
      return { kind: 'rename', table, to: toReference(readLastName(reader)) };

    if (reader.takes('REPLACE', 'COLUMNS'))
      return { kind: 'replace_columns', table, columns: readColumnDefinitions(readList(reader)) };

    const edits = readColumnEdits(reader);

    return edits.length > 0 ? { kind: 'edit_columns', table, edits } : [];
  });
}

/** Reads a name with which the statement or the entry must end. */
export function readLastName(reader: TermReader): string[] {
  const name = reader.name();

  reader.skipAny('CASCADE', 'RESTRICT', 'PURGE', 'FORCE');
  if (reader.peek()) throw new SqlError('syntax', 'Something unknown follows a name.');

  return name;
}

/** Splits `ADD COLUMN a INT, DROP COLUMN b`. */
function splitClauses(terms: Term[]): Term[][] {
  const clauses: Term[][] = [[]];

  for (const [at, term] of terms.entries()) {
    const endsClause =
      term.key === ',' &&
      /^(ADD|DROP|ALTER|CHANGE|RENAME)$/.test(terms[at + 1]?.key ?? '') &&
      /^(COLUMNS?|CONSTRAINT)$/.test(terms[at + 2]?.key ?? '');

    if (endsClause) clauses.push([]);
    else clauses.at(-1)?.push(term);
  }

  return clauses;
}

function readColumnEdits(reader: TermReader): ColumnEdit[] {
  const verb = reader.peek()?.key ?? '';
  const readEntry = ENTRY_READERS.get(verb);
  if (!readEntry) throw new SqlError('syntax', 'This kind of ALTER is not known.');

  reader.at += 1;
  if (!reader.takes('COLUMN')) reader.takes('COLUMNS');
  if (!reader.takes('IF', 'EXISTS')) reader.takes('IF', 'NOT', 'EXISTS');

  return splitAt(',', readList(reader)).flatMap((entry) => readEntry(new TermReader(entry)));
}

/** The rest of the clause, in parentheses or not. */
function readList(reader: TermReader): Term[] {
  const list = reader.group() ?? reader.rest();

  reader.skipAny('CASCADE', 'RESTRICT');
  if (list.length === 0 || reader.peek())
    throw new SqlError('syntax', 'The list of columns is empty, or something unknown follows it.');

  return list;
}

const ENTRY_READERS = new Map<string, (entry: TermReader) => ColumnEdit[]>([
  ['ADD', (entry) => [{ kind: 'add', path: entry.name(), type: readType(entry) }]],
  ['DROP', (entry) => [{ kind: 'drop', path: readLastName(entry) }]],
  ['RENAME', readRename],
  ['ALTER', readChange],
  ['CHANGE', readChange],
]);

function readRename(entry: TermReader): ColumnEdit[] {
  const path = entry.name();
  if (!entry.takes('TO')) throw new SqlError('syntax', 'TO is missing.');

  return [{ kind: 'rename', path, to: readLastName(entry).at(-1) ?? '' }];
}

function readChange(entry: TermReader): ColumnEdit[] {
  const path = entry.name();

  if (entry.takes('TYPE') || entry.takes('SET', 'DATA', 'TYPE')) return [readRetype(path, entry)];

  const key = entry.peek()?.key ?? '';
  const isNewName = key === 'COMMENT' && entry.peek(1)?.kind === 'word';
  if (HARMLESS_ON_COLUMN.includes(key) && !isNewName) return [];

  // Hive's `CHANGE old new type`.
  const to = entry.name().at(-1) ?? '';
  const retype = readRetype(path, entry);

  return to.toLowerCase() === path.at(-1)?.toLowerCase()
    ? [retype]
    : [retype, { kind: 'rename', path, to }];
}

function readRetype(path: string[], entry: TermReader): ColumnEdit {
  const type = readType(entry);
  if (type === null) throw new SqlError('syntax', 'A type is missing.');

  return { kind: 'retype', path, type };
}
