import { sql } from 'kysely';
import { VIEW_TYPES } from '../../../model/table-types.js';
import type { View } from '../../../store/schema.js';
import { bodyHolds } from '../../../store/visible.js';
import { recordsOf } from '../../inventory/store/records.js';

/** The views whose text is hidden, could not be parsed, or names a table that could not be placed. */
export function listOpaqueViews(view: View): Promise<{ key: string; name: string }[]> {
  const understood = recordsOf(view, 'definitions')
    .select('key')
    .where(bodyHolds({ hasAllTables: true }));

  return (
    recordsOf(view, 'tables')
      .select(['key', 'full_name as name'])
      .distinct()
      // An index has just these rows, and SQLite uses it only if the query spells out the same values.
      .where(sql<boolean>`table_type in (${sql.join(VIEW_TYPES.map((type) => sql.lit(type)))})`)
      .where('key', 'not in', understood)
      .orderBy('key')
      .execute()
  );
}
