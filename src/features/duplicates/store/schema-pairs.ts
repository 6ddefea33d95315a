import type { SchemaPair } from '../../../model/duplicates.js';
import type { View } from '../../../store/schema.js';
import { putVersions, visibleAt } from '../../../store/versions.js';
import { digest } from '../../../text/digest.js';

export function putSchemaPairs(view: View, pairs: SchemaPair[]): Promise<void> {
  return putVersions(
    view,
    { table: 'schema_pair' },
    pairs.map((pair) => ({
      key: digest(JSON.stringify([pair.schema_a, pair.schema_b])),
      content: pair,
      thousandths: Math.round(pair.table_similarity * 1000),
    })),
  );
}

/** Those whose tables are at least this alike. */
export async function listSchemaPairs({ db, run }: View, threshold: number): Promise<SchemaPair[]> {
  const rows = await db
    .selectFrom('schema_pair')
    .select('body')
    .where('thousandths', '>=', Math.round(threshold * 1000))
    .where(visibleAt(run))
    .execute();

  return rows.map((row) => JSON.parse(row.body) as SchemaPair);
}
