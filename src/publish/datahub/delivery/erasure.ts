// Removes SQL that was published earlier, when a source's masking has since been made stricter.

import { queryProperties } from '../queries.js';
import { type Memo, packPaths, unpackPaths } from './memo.js';
import { EMPTY_ASPECTS, type PatchOptions, patches, removals } from './plan.js';
import { type Proposal, softDeletion, wholeAspect } from './proposals.js';

const SQL_ASPECTS = ['viewProperties', 'dataTransformLogic'];

/** The patch path of a view's column mapping contains the column's SQL expression. */
const EXPRESSION_PATH = '/fineGrainedLineages/SQL: ';

/** A query's id is a hash of its text, so masking creates a new query and orphans the old one. */
export function queryErasure(urn: string): Proposal[] {
  const query = { urn, type: 'query' };

  return [wholeAspect(query, 'queryProperties', queryProperties({ sql: '' })), softDeletion(query)];
}

export function holdsSql({ marks }: Memo): boolean {
  return ['queryProperties', ...SQL_ASPECTS].some((name) => name in marks);
}

/** Blanks the SQL that lakemap wrote on an entity, and leaves everything else. */
export function planErasure(
  memo: Memo,
  patchOptions: PatchOptions,
): { proposals: Proposal[]; memo: Memo } {
  if (memo.type === 'query') return { proposals: queryErasure(memo.urn), memo };

  const { upstreamLineage = [], ...others } = unpackPaths(memo.added);
  const expressions = upstreamLineage.filter((path) => path.startsWith(EXPRESSION_PATH));
  const rest = upstreamLineage.filter((path) => !path.startsWith(EXPRESSION_PATH));

  const blanks = SQL_ASPECTS.filter((name) => name in memo.marks).map((name) =>
    wholeAspect(memo, name, EMPTY_ASPECTS[name]),
  );

  return {
    proposals: [
      ...blanks,
      ...patches(memo, 'upstreamLineage', removals(expressions), patchOptions),
    ],
    memo: { ...memo, added: packPaths({ ...others, upstreamLineage: rest }) },
  };
}
