import { digest } from '../../../text/digest.js';
import type { Db } from '../../schema.js';

/** A source had one policy for all of its SQL. Its statements are now masked, whatever that was. */
export async function splitSqlPolicies(db: Db): Promise<void> {
  for (const row of await db.selectFrom('source').select(['id', 'body']).execute()) {
    const source = JSON.parse(row.body) as { sql: { policy: string } };
    const { policy, ...drawings } = source.sql;

    const statements = policy === 'whole' ? 'masked' : policy;
    const body = JSON.stringify({
      ...source,
      sql: { statements, definitions: policy, ...drawings },
    });

    await db
      .updateTable('source')
      .set({ body, hash: digest(body) })
      .where('id', '=', row.id)
      .execute();
  }
}
