import { queryProperties } from '../queries.js';
import { type Memo, packPaths, unpackPaths } from './memo.js';
import { BLANKS, type Patching, patches, removals } from './plan.js';
import { type Proposal, softDeletion, whole } from './proposals.js';

const SQL_ASPECTS = ['viewProperties', 'dataTransformLogic'];

/** The path of a view's mapping has the column's expression in it. */
const EXPRESSION_PATH = '/fineGrainedLineages/SQL: ';

/** A query's id is a hash of its text, so masking can make a new query and leave the old one behind. */
export function queryErasure(urn: string): Proposal[] {
  const query = { urn, type: 'query' };

  return [whole(query, 'queryProperties', queryProperties({ sql: '' })), softDeletion(query)];
}

export function holdsSql({ marks }: Memo): boolean {
  return ['queryProperties', ...SQL_ASPECTS].some((name) => name in marks);
}

/** Blanks the SQL that lakemap has written on an entity, and leaves the rest of it. */
export function planErasure(memo: Memo, patching: Patching): { proposals: Proposal[]; memo: Memo } {
  if (memo.type === 'query') return { proposals: queryErasure(memo.urn), memo };

  const { upstreamLineage = [], ...others } = unpackPaths(memo.added);
  const expressions = upstreamLineage.filter((path) => path.startsWith(EXPRESSION_PATH));
  const rest = upstreamLineage.filter((path) => !path.startsWith(EXPRESSION_PATH));

  const blanks = SQL_ASPECTS.filter((name) => name in memo.marks).map((name) =>
    whole(memo, name, BLANKS[name]),
  );

  return {
    proposals: [...blanks, ...patches(memo, 'upstreamLineage', removals(expressions), patching)],
    memo: { ...memo, added: packPaths({ ...others, upstreamLineage: rest }) },
  };
}
