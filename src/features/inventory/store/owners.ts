import { maxBy } from 'es-toolkit/array';
import { parseTableName } from '../../../model/names.js';
import { groupedByKey, pagesOf } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { isDerived, recordsOf } from './records.js';
import type { ReportedTable } from './tables.js';

export type OwnedTable = Pick<ReportedTable, 'name' | 'owner' | 'sources'>;

const PAGE_SIZE = 2000;

/** Every table by its key, a page at a time. It is much quicker than `listWholeTables`. */
export async function* listOwnedTables(view: View): AsyncGenerator<Map<string, OwnedTable>> {
  const rows = recordsOf(view, 'tables').select([
    'key',
    'source',
    'full_name',
    'owner',
    'column_count',
  ]);
  const pages = pagesOf(rows, { key: '', source: '' }, PAGE_SIZE);

  for await (const byKey of groupedByKey(pages, (page) => page.rows)) {
    const tables = new Map<string, OwnedTable>();

    for (const [key, reports] of byKey) {
      const { full_name = '', owner = null } = maxBy(reports, (row) => row.column_count ?? 0) ?? {};
      const sources = reports.map(({ source }) => source).filter((source) => !isDerived(source));
      const name = parseTableName(full_name);

      if (name) tables.set(key, { name, owner, sources });
    }

    yield tables;
  }
}
