import { type Format1, rewriteRows } from './rows.js';

/** A source had one policy for all of its SQL. Its statements are now masked, even if that kept them whole. */
export function splitSqlPolicies(db: Format1): Promise<void> {
  return rewriteRows(db, 'source', ({ body }) => {
    const source = JSON.parse(body) as { sql: { policy: string } };
    const { policy, ...others } = source.sql;

    const statements = policy === 'whole' ? 'masked' : policy;
    const sql = { statements, definitions: policy, ...others };

    return { body: JSON.stringify({ ...source, sql }) };
  });
}
