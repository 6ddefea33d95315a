// Removes SQL that was published earlier, when a source's masking has since been made stricter.

import { partition } from 'es-toolkit/array';
import { z } from 'zod';
import { startOfDay } from '../../../model/time.js';
import type { ChangedRecord, Erasure, Remembered } from '../../sink.js';
import { queryProperties } from '../queries.js';
import type { Gms } from './gms.js';
import { type Memo, packPaths, unpackPaths } from './memo.js';
import type { Outgoing } from './outgoing.js';
import { EMPTY_ASPECTS, type PatchOptions, patches, removals } from './plan.js';
import { type Proposal, softDeletion, wholeAspect } from './proposals.js';

const SQL_ASPECTS = ['viewProperties', 'dataTransformLogic'];

/** SQL can also be in the custom properties of a view, and of a job's step. */
const PROPERTY_ASPECTS = ['datasetProperties', 'dataJobInfo'];

/** Those properties if they were patched, and column mappings, whose paths contain an expression. */
const SQL_PATH = /^\/(customProperties\/|fineGrainedLineages\/SQL: )/;

const USAGE = 'datasetUsageStatistics';

/** The key of a table's usage on one day. */
const USAGE_KEY = /^(urn:li:dataset:.*) on (\d{4}-\d\d-\d\d)$/s;

/** A row of usage as lakemap writes it. Other rows at the same time are someone else's. */
const dailyUsage = z.looseObject({
  eventGranularity: z.looseObject({ unit: z.literal('DAY') }),
  messageId: z.never().optional(),
  topSqlQueries: z.array(z.string()),
});

/** A query's id is a hash of its text, so masking creates a new query and orphans the old one. */
export function queryErasure(urn: string): Proposal[] {
  const query = { urn, type: 'query' };

  return [wholeAspect(query, 'queryProperties', queryProperties({ sql: '' })), softDeletion(query)];
}

export function holdsSql({ key, earlier: { marks } }: Remembered<Memo>): boolean {
  const aspects = ['queryProperties', 'dataJobInfo', ...SQL_ASPECTS];

  return USAGE_KEY.test(key) || aspects.some((name) => name in marks);
}

/** Blanks the SQL that lakemap wrote in a record, and leaves everything else. */
export async function planErasure(
  { key, earlier: memo, sourceView }: Erasure<Memo>,
  gms: Gms,
  patchOptions: PatchOptions,
): Promise<{ proposals: Proposal[]; memo: Memo }> {
  if (memo.type === 'query') return { proposals: queryErasure(memo.urn), memo };
  if (USAGE_KEY.test(key))
    return {
      proposals: await usageErasure(key, gms, (sql) => sourceView.keepsStatement(sql)),
      memo,
    };

  const paths = unpackPaths(memo.added);

  const proposals = SQL_ASPECTS.filter((name) => name in memo.marks).map((name) =>
    wholeAspect(memo, name, EMPTY_ASPECTS[name]),
  );

  for (const [name, added] of Object.entries(paths)) {
    const [erased, rest] = partition(added, (path) => SQL_PATH.test(path));

    proposals.push(...patches(memo, name, removals(erased), patchOptions));
    paths[name] = rest;
  }

  for (const name of PROPERTY_ASPECTS.filter((each) => each in memo.marks && !(each in paths))) {
    const stored = await gms.readForUpdate(memo.urn, name);

    if (stored) proposals.push(wholeAspect(memo, name, { ...stored, customProperties: {} }));
  }

  return { proposals, memo: { ...memo, added: packPaths(paths) } };
}

/** A day that now has only writes sends no row of usage, so its earlier row would keep its SQL. */
export async function unreplacedUsageErasure(
  { key, body, isMaskedFurther }: ChangedRecord<Outgoing, Memo>,
  gms: Gms,
): Promise<Proposal[]> {
  const isReplaced = body.events?.some(({ aspectName }) => aspectName === USAGE);

  return isMaskedFurther && !isReplaced ? usageErasure(key, gms, () => false) : [];
}

/** A row is replaced whole, and the map no longer has its counts, so they are read from the server. */
async function usageErasure(
  key: string,
  gms: Gms,
  mayStay: (sql: string) => boolean,
): Promise<Proposal[]> {
  const [, urn, day] = USAGE_KEY.exec(key) ?? [];
  if (urn === undefined || day === undefined) return [];

  return (await gms.readRows(urn, USAGE, startOfDay(day))).flatMap((stored) => {
    const row = dailyUsage.safeParse(stored).data;
    if (row === undefined || row.topSqlQueries.every(mayStay)) return [];

    const topSqlQueries = row.topSqlQueries.filter(mayStay);

    return wholeAspect({ urn, type: 'dataset' }, USAGE, { ...row, topSqlQueries });
  });
}
