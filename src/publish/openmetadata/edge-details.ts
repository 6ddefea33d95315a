// OpenMetadata has one edge between two entities, which lakemap shares with people and other tools.
// These functions add and remove lakemap's part of an edge's details, and keep the rest.

import { differenceBy, uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { digest } from '../../text/digest.js';
import { quoted } from './fqn.js';
import type { ServerEntity } from './session.js';

/** Unknown keys belong to someone else, and are sent back unchanged. */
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

export interface EdgeEnds {
  from: Pick<ServerEntity, 'type' | 'id' | 'fqn'>;
  to: Pick<ServerEntity, 'type' | 'id' | 'fqn'>;
}

/** What lakemap contributed to an edge. The SQL is kept as a digest. */
export interface Contribution {
  source: string;
  sql: string | undefined;
  pairs: Pair[];
  /** Mappings that lakemap also has, but that someone else added first. */
  theirs?: Pair[] | undefined;
  /** Whether someone else created the edge. */
  wasThere?: boolean | undefined;
}

/** What lakemap wants an edge to have. */
export interface WantedDetails {
  source: string;
  sql: string | null;
  pairs: Pair[];
}

type Mappings = NonNullable<EdgeDetails['columnsLineage']>;

/** A PUT replaces all of an edge's details, so it must include what others put there. */
export function mergeDetails(
  ends: EdgeEnds,
  current: EdgeDetails | undefined,
  wanted: WantedDetails,
  { earlier, mayRemove }: { earlier: Contribution | undefined; mayRemove: boolean },
): { details: EdgeDetails; contribution: Contribution; owesRemovals: boolean } {
  const sql = wanted.sql === null ? undefined : digest(wanted.sql);

  const lost = {
    sql: sql === undefined ? earlier?.sql : undefined,
    pairs: differenceBy(earlier?.pairs ?? [], wanted.pairs, idOf),
  };
  const nothing = { sql: undefined, pairs: [] };
  const [dropped, deferred] = mayRemove ? [lost, nothing] : [nothing, lost];

  const rest = withoutContribution(ends, current ?? {}, dropped);
  const isNewSql = sql !== earlier?.sql;

  const details = withoutBlanks({
    ...rest,
    source: rest.source && rest.source !== earlier?.source ? rest.source : wanted.source,
    sqlQuery: isNewSql ? (wanted.sql ?? rest.sqlQuery) : (rest.sqlQuery ?? wanted.sql),
    columnsLineage: withPairs(ends, rest.columnsLineage ?? [], wanted.pairs),
  });

  const { own, theirs, wasThere } = ownershipOf(ends, current, wanted, earlier);

  return {
    details,
    contribution: {
      source: wanted.source,
      sql: sql ?? deferred.sql,
      pairs: [...own, ...deferred.pairs],
      theirs,
      wasThere,
    },
    owesRemovals: deferred.sql !== undefined || deferred.pairs.length > 0,
  };
}

/**
 * Decides who owns the mappings that the server already has. They are someone else's, unless they
 * are exactly what lakemap would send: that is taken to be lakemap's own write, which a crash kept
 * out of the ledger.
 */
function ownershipOf(
  ends: EdgeEnds,
  current: EdgeDetails | undefined,
  wanted: WantedDetails,
  earlier: Contribution | undefined,
): { own: Pair[]; theirs: Pair[]; wasThere: boolean } {
  const present = pairsIn(current?.columnsLineage);
  const found = wanted.pairs.filter((pair) => present.has(idOf(qualified(ends, pair))));

  const isOwnWrite =
    found.length === wanted.pairs.length &&
    (wanted.sql === null || current?.sqlQuery === wanted.sql) &&
    (earlier !== undefined || current?.source === wanted.source);

  const theirs = isOwnWrite
    ? (earlier?.theirs ?? [])
    : differenceBy(found, earlier?.pairs ?? [], idOf);

  return {
    own: differenceBy(wanted.pairs, theirs, idOf),
    theirs,
    wasThere: earlier ? earlier.wasThere === true : current !== undefined && !isOwnWrite,
  };
}

/** The edge without lakemap's contribution, or undefined if nobody else contributed to it. */
export function remainderOf(
  ends: EdgeEnds,
  current: EdgeDetails,
  contribution: Contribution,
): EdgeDetails | undefined {
  const rest = withoutContribution(ends, current, contribution);
  const isShared =
    contribution.wasThere ||
    rest.source !== contribution.source ||
    ['sqlQuery', 'columnsLineage', 'pipeline', 'description'].some((key) => rest[key]);

  return isShared ? rest : undefined;
}

export function withoutContribution(
  ends: EdgeEnds,
  details: EdgeDetails,
  { sql, pairs }: Omit<Contribution, 'source'>,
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

function withPairs(ends: EdgeEnds, mappings: Mappings, pairs: Pair[]): Mappings {
  const present = pairsIn(mappings);
  const wanted = pairs.map((pair) => qualified(ends, pair));
  const absent = uniqBy(wanted, idOf).filter((pair) => !present.has(idOf(pair)));

  const added = [...groupBy(absent, ([, to]) => to)].map(([toColumn, alike]) => ({
    fromColumns: alike.map(([from]) => from),
    toColumn,
  }));

  return [...mappings, ...added];
}

function qualified(ends: EdgeEnds, [from, to]: Pair): Pair {
  return [`${ends.from.fqn}.${quoted(from)}`, `${ends.to.fqn}.${quoted(to)}`];
}

function idOf(pair: Pair): string {
  return JSON.stringify(pair);
}

/** Drops nulls, which the server's schema rejects, and empty values. */
function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(
    ([, value]) => value !== null && value !== undefined && value.length !== 0,
  );

  return Object.fromEntries(entries) as Fields;
}
