// Reads by hand what a statement does to the shape of tables. It refuses what it does not
// understand, unless the statement is of a kind that can break nothing.

import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { firstVariable, resolveVariables, type Variables } from '../rewrites/variables.js';
import { MODIFIERS } from '../statements/create.js';
import { isVerb, readUse, verbOf } from '../statements/split.js';
import { splitAt, sql, TermReader, toTerms } from '../terms.js';
import type { Token } from '../tokens.js';
import { missingVariable } from '../variable-names.js';
import { readAlterations, readLastName } from './alter-table.js';
import type { Ddl } from './ddl.js';
import { readTableDefinition } from './table-definition.js';

const READERS = new Map<string, (reader: TermReader) => Ddl[]>([
  ['USE', (reader) => [{ kind: 'use', ...readUse(reader).use }]],
  ['DROP', readDrop],
  ['ALTER', readAlter],
  ['CREATE', readCreate],
  ['REPLACE', readCreate],
]);

const OPAQUE = /^(EXECUTE IMMEDIATE|CALL|RESTORE|UNDROP)\b/;
const CONTAINERS = ['CATALOG', 'SCHEMA', 'DATABASE', 'NAMESPACE'];

/** The first words of the kinds of object that are neither tables nor hold any. */
const OTHER_OBJECTS =
  `FUNCTION PROCEDURE VOLUME SHARE RECIPIENT PROVIDER CONNECTION SERVER LOCATION STORAGE SERVICE
  CREDENTIAL GROUP POLICY FLOW VARIABLE VAR INDEX BLOOMFILTER WIDGET MODEL`.split(/\s+/);

const STARTS_DDL =
  /^((DROP|ALTER) (TABLE|VIEW|MATERIALIZED VIEW|STREAMING TABLE|SCHEMA|DATABASE|CATALOG)|CREATE OR (REPLACE|REFRESH)|USE (CATALOG|SCHEMA))\b/;

/** Prose and Python start with these verbs too, but SQL goes on to one of the words beside them. */
const COMPANIONS = new Map([
  ['FROM', ['SELECT', 'INSERT', '|>']],
  ['WITH', ['SELECT', 'VALUES', 'TABLE', 'FROM']],
  ['INSERT', ['INTO', 'OVERWRITE']],
  ['UPDATE', ['SET']],
  ['DELETE', ['FROM']],
  ['ADD', ['JAR', 'JARS', 'FILE', 'FILES', 'ARCHIVE', 'ARCHIVES']],
]);

export function readDdl(tokens: Token[], variables: Variables): Ddl[] {
  if (tokens.at(-1)?.kind === 'broken')
    throw new SqlError('syntax', 'A quote or a comment is never closed.');

  const read = READERS.get(verbOf(tokens));

  if (read || looksLikeSql(tokens)) {
    refuseSecondStatement(tokens);

    const keywords = OPAQUE.exec(wordsAt(tokens, 0))?.[0];
    if (!read) return keywords ? [{ kind: 'opaque', keywords }] : [];
  }

  const terms = resolveVariables(toTerms(tokens), variables);
  const variable = firstVariable(terms);

  if (variable !== undefined) throw missingVariable(variable);
  if (!read) throw new SqlError('not_sql', 'It does not start as any SQL statement does.');

  return read(new TermReader(terms));
}

function looksLikeSql(tokens: Token[]): boolean {
  const verb = tokens[0]?.key ?? '';
  const companions = COMPANIONS.get(verb);

  return companions ? tokens.some(({ key }) => companions.includes(key)) : isVerb(verb);
}

function wordsAt(tokens: Token[], at: number): string {
  return tokens
    .slice(at, at + 3)
    .map(({ key }) => key)
    .join(' ');
}

/** A DROP must not hide in the statement before it, for want of a semicolon. */
function refuseSecondStatement(tokens: Token[]): void {
  const isPrivilege = (at: number): boolean =>
    tokens[at]?.key === 'USE' && /^(GRANT|REVOKE|DENY)$/.test(tokens[0]?.key ?? '');

  const hasAnother = tokens.some(
    (_, at) => at > 0 && STARTS_DDL.test(wordsAt(tokens, at)) && !isPrivilege(at),
  );

  if (hasAnother && tokens[0]?.key !== 'EXPLAIN')
    throw new SqlError('syntax', 'Another statement starts inside it, with no semicolon between.');
}

function readDrop(reader: TermReader): Ddl[] {
  const kind = readObjectKind(reader);
  if (OTHER_OBJECTS.includes(kind))
    return /^VAR|INDEX|BLOOM/.test(kind) ? [] : [{ kind: 'opaque', keywords: `DROP ${kind}` }];

  const mayBeMissing = reader.takes('IF', 'EXISTS');

  return splitAt(',', reader.rest()).map((entry): Ddl => {
    const name = readLastName(new TermReader(entry));
    if (!CONTAINERS.includes(kind)) return { kind: 'drop', table: toReference(name), mayBeMissing };

    const [last, catalog] = name.map((part) => part.toLowerCase()).reverse();

    return kind === 'CATALOG'
      ? { kind: 'drop_all', catalog: last }
      : { kind: 'drop_all', catalog, schema: last };
  });
}

function readAlter(reader: TermReader): Ddl[] {
  const kind = readObjectKind(reader);

  if (kind !== 'TABLE' && kind !== 'VIEW') {
    const removes = reader.rest().some(({ key }) => key === 'RENAME' || key === 'REMOVE');
    if (removes && CONTAINERS.includes(kind))
      throw new SqlError('syntax', 'This kind of ALTER is not known.');

    return removes ? [{ kind: 'opaque', keywords: `ALTER ${kind}` }] : [];
  }

  reader.takes('IF', 'EXISTS');

  const start = reader.at;
  const table = toReference(reader.name());

  return reader.peek()?.key === 'AS'
    ? readCreate(new TermReader(sql`CREATE OR REPLACE VIEW ${reader.terms.slice(start)}`))
    : readAlterations(table, reader.rest());
}

function readCreate(reader: TermReader): Ddl[] {
  const definition = readTableDefinition(reader.terms);
  if (definition) return [definition];

  // Whatever is only created breaks nothing, but a misspelt REPLACE TABLE must not pass.
  if (reader.terms.slice(0, 2).some(({ key }) => key === 'OR' || key === 'REPLACE'))
    readObjectKind(reader);

  return [];
}

/** Reads up to the object's name. */
function readObjectKind(reader: TermReader): string {
  reader.skipAny('DROP', 'ALTER', 'FOREIGN', ...MODIFIERS);

  const kind = reader.peek()?.key ?? '';
  if (!['TABLE', 'VIEW', ...CONTAINERS, ...OTHER_OBJECTS].includes(kind))
    throw new SqlError('syntax', 'It names no known kind of object, such as TABLE or VIEW.');

  reader.at += 1;

  return kind;
}
