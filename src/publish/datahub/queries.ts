import { hash } from 'node:crypto';
import { dataPlatformInstance, INGESTION_ACTOR, PRESENT } from './aspects.js';
import type { Aspect, EntityAspects } from './entity.js';
import { fieldUrn, userUrn } from './urns.js';

export interface QueryEntity {
  urn: string;
  sql: string;
  platform: string;
  instance?: string | undefined;
  /** What it reads, and then what it writes. */
  subjects: { dataset: string; columns?: string[] }[];
  lastRun?: number | null | undefined;
  lastUser?: string | null | undefined;
}

const VIEW_QUERY_PREFIX = 'urn:li:query:view_';

/** Python's `\w`, which knows every alphabet. */
const WORD = String.raw`[\p{L}\p{N}_]`;

/**
 * Applied in order. They ignore SQL's quoting, as DataHub's do, since the result is part of a URN.
 */
const NORMALISATIONS: [RegExp, string][] = [
  [/\/\*.*?\*\//gs, ''],
  [/--.*$/gm, ''],
  [/\s+/g, ' '],
  [/^ |(?<![ ;])[ ;]+$/g, ''],
  [new RegExp(String.raw`(?<!${WORD})\p{Nd}+(?!${WORD})`, 'gu'), '?'],
  [/'[^']*'/g, '?'],
  [/\b(IN|VALUES) ?\( ?(?:%s|\$\d|\?)(?:, ?(?:%s|\$\d|\?))* ?\)/gi, '$1 (?)'],
  [/\( /g, '('],
  [/ \)/g, ')'],
  [new RegExp(`(?<=${WORD}) ,`, 'gu'), ','],
  [new RegExp(`(?<=${WORD}),(?=${WORD})`, 'gu'), ', '],
  [/%s/g, '?'],
];

/** The text from which DataHub's connector makes a statement's id. */
export function normalisedSql(sql: string): string {
  return NORMALISATIONS.reduce((text, [found, put]) => text.replace(found, put), sql);
}

/** A statement that writes several tables is a query for each, and `target` is then that one's URN. */
export function queryUrn(sql: string, target?: string): string {
  return `urn:li:query:${hash('sha256', normalisedSql(sql) + (target ? ` -- ${target}` : ''))}`;
}

export function viewQueryUrn(view: string): string {
  return VIEW_QUERY_PREFIX + hash('sha256', view);
}

export function isViewQuery(urn: string): boolean {
  return urn.startsWith(VIEW_QUERY_PREFIX);
}

export function queryEntity(query: QueryEntity): EntityAspects {
  const subjects = query.subjects.flatMap(({ dataset, columns = [] }) => [
    dataset,
    ...columns.map((column) => fieldUrn(dataset, column)),
  ]);

  return {
    urn: query.urn,
    type: 'query',
    isOwned: false,
    aspects: {
      queryProperties: queryProperties(query),
      querySubjects: { subjects: [...new Set(subjects)].map((entity) => ({ entity })) },
      dataPlatformInstance: dataPlatformInstance(query),
      status: PRESENT,
    },
  };
}

export function queryProperties({
  sql,
  lastRun,
  lastUser,
}: Pick<QueryEntity, 'sql' | 'lastRun' | 'lastUser'>): Aspect {
  const stamp = { time: lastRun ?? 0, actor: lastUser ? userUrn(lastUser) : INGESTION_ACTOR };

  return {
    customProperties: {},
    statement: { value: sql, language: 'SQL' },
    source: 'SYSTEM',
    created: stamp,
    lastModified: stamp,
  };
}
