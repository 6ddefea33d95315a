import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { digest } from '../../text/digest.js';
import type { ServerEntity } from './entity-cache.js';
import { quoted } from './fqn.js';

/** Keys that lakemap does not know are someone's work, and are sent back as they came. */
export const edgeDetails = z.looseObject({
  source: z.string().nullish(),
  sqlQuery: z.string().nullish(),
  columnsLineage: z
    .array(
      z.looseObject({ fromColumns: z.array(z.string()).nullish(), toColumn: z.string().nullish() }),
    )
    .nullish(),
});

export type EdgeDetails = z.output<typeof edgeDetails>;

/** The names of a source column and a target column, as the server spells them. */
export type Pair = [from: string, to: string];

export interface Ends {
  from: Pick<ServerEntity, 'type' | 'id' | 'fqn'>;
  to: Pick<ServerEntity, 'type' | 'id' | 'fqn'>;
}

/** Lakemap's part of an edge. The statement is kept as a digest. */
export interface Share {
  source: string;
  sql: string | undefined;
  pairs: Pair[];
  /** Mappings that lakemap has too, and someone else had first. */
  theirs?: Pair[] | undefined;
  /** Someone else drew the edge first. */
  wasThere?: boolean | undefined;
}

interface Wanted {
  source: string;
  sql: string | null;
  pairs: Pair[];
}

type Mappings = NonNullable<EdgeDetails['columnsLineage']>;

/** A PUT replaces an edge's details whole, so it must carry what others put there. */
export function mergeDetails(
  ends: Ends,
  current: EdgeDetails | undefined,
  wanted: Wanted,
  { earlier, mayRemove }: { earlier: Share | undefined; mayRemove: boolean },
): { details: EdgeDetails; share: Share; owesRemovals: boolean } {
  const kept = new Set(wanted.pairs.map(idOf));
  const sql = wanted.sql === null ? undefined : digest(wanted.sql);

  const lost = {
    sql: sql === undefined ? earlier?.sql : undefined,
    pairs: earlier?.pairs.filter((pair) => !kept.has(idOf(pair))) ?? [],
  };
  const nothing = { sql: undefined, pairs: [] };
  const [dropped, owed] = mayRemove ? [lost, nothing] : [nothing, lost];

  const rest = withoutShare(ends, current ?? {}, dropped);
  const isNewSql = sql !== earlier?.sql;

  const details = withoutBlanks({
    ...rest,
    source: rest.source && rest.source !== earlier?.source ? rest.source : wanted.source,
    sqlQuery: isNewSql ? (wanted.sql ?? rest.sqlQuery) : (rest.sqlQuery ?? wanted.sql),
    columnsLineage: withPairs(ends, rest.columnsLineage ?? [], wanted.pairs),
  });

  const { own, theirs, wasThere } = claim(ends, current, wanted, earlier);

  return {
    details,
    share: {
      source: wanted.source,
      sql: sql ?? owed.sql,
      pairs: [...own, ...owed.pairs],
      theirs,
      wasThere,
    },
    owesRemovals: owed.sql !== undefined || owed.pairs.length > 0,
  };
}

/**
 * What the server has already is someone else's, unless that is all that lakemap would send: then it
 * is taken for lakemap's own write, which a crash kept out of the ledger.
 */
function claim(
  ends: Ends,
  current: EdgeDetails | undefined,
  wanted: Wanted,
  earlier: Share | undefined,
): { own: Pair[]; theirs: Pair[]; wasThere: boolean } {
  const present = pairsIn(current?.columnsLineage);
  const found = wanted.pairs.filter((pair) => present.has(idOf(qualified(ends, pair))));

  const isEcho =
    found.length === wanted.pairs.length &&
    (wanted.sql === null || current?.sqlQuery === wanted.sql) &&
    (earlier !== undefined || current?.source === wanted.source);

  const theirs = isEcho ? (earlier?.theirs ?? []) : except(found, earlier?.pairs ?? []);

  return {
    own: except(wanted.pairs, theirs),
    theirs,
    wasThere: earlier ? earlier.wasThere === true : current !== undefined && !isEcho,
  };
}

function except(pairs: Pair[], unwanted: Pair[]): Pair[] {
  const ids = new Set(unwanted.map(idOf));

  return pairs.filter((pair) => !ids.has(idOf(pair)));
}

/** What is left of an edge without lakemap's part. Undefined if no one else has a part in it. */
export function remainderOf(
  ends: Ends,
  current: EdgeDetails,
  share: Share,
): EdgeDetails | undefined {
  const rest = withoutShare(ends, current, share);
  const isShared =
    share.wasThere ||
    rest.source !== share.source ||
    ['sqlQuery', 'columnsLineage', 'pipeline', 'description'].some((key) => rest[key]);

  return isShared ? rest : undefined;
}

export function withoutShare(
  ends: Ends,
  details: EdgeDetails,
  { sql, pairs }: Omit<Share, 'source'>,
): EdgeDetails {
  const own = new Set(pairs.map((pair) => idOf(qualified(ends, pair))));

  const columnsLineage = details.columnsLineage?.flatMap((mapping) => {
    const before = mapping.fromColumns ?? [];
    const fromColumns = before.filter((from) => !own.has(idOf([from, mapping.toColumn ?? ''])));

    return fromColumns.length === 0 && before.length > 0
      ? []
      : withoutBlanks({ ...mapping, fromColumns });
  });
  const isOwnSql = digest(details.sqlQuery ?? '') === sql;

  return withoutBlanks({
    ...details,
    columnsLineage,
    sqlQuery: isOwnSql ? null : details.sqlQuery,
  });
}

function pairsIn(mappings: EdgeDetails['columnsLineage']): Set<string> {
  return new Set(
    mappings?.flatMap(({ fromColumns, toColumn }) =>
      (fromColumns ?? []).map((from) => idOf([from, toColumn ?? ''])),
    ),
  );
}

function withPairs(ends: Ends, mappings: Mappings, pairs: Pair[]): Mappings {
  const present = pairsIn(mappings);
  const absent = pairs
    .map((pair) => qualified(ends, pair))
    .filter((pair) => present.size < present.add(idOf(pair)).size);

  const added = [...groupBy(absent, ([, to]) => to)].map(([toColumn, alike]) => ({
    fromColumns: alike.map(([from]) => from),
    toColumn,
  }));

  return [...mappings, ...added];
}

function qualified(ends: Ends, [from, to]: Pair): Pair {
  return [`${ends.from.fqn}.${quoted(from)}`, `${ends.to.fqn}.${quoted(to)}`];
}

function idOf(pair: Pair): string {
  return JSON.stringify(pair);
}

/** A null fails the server's schema. */
function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(
    ([, value]) => value !== null && value !== undefined && value.length !== 0,
  );

  return Object.fromEntries(entries) as Fields;
}
