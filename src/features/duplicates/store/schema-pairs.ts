import type { SchemaPair } from '../../../model/duplicates.js';
import type { View } from '../../../store/schema.js';
import { putVersions } from '../../../store/versions.js';
import { contentOf, visible } from '../../../store/visible.js';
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

/** The pairs whose tables are at least this alike. */
export async function listSchemaPairs(view: View, threshold: number): Promise<SchemaPair[]> {
  const rows = await visible(view, 'schema_pair')
    .select('body')
    .where('thousandths', '>=', Math.round(threshold * 1000))
    .execute();

  return rows.map(contentOf<SchemaPair>);
}
