import type { Filter, LeftOutReason } from '../../model/filters.js';
import { INVENTORY_KINDS, type InventoryRecord, isReadPerCatalog } from '../../model/inventory.js';
import { isHiveCatalog, keyOf, parseGlueCatalog } from '../../model/names.js';
import { countedWarning, type Note } from '../../model/notes.js';
import { isKnownType, POINTER_TYPES } from '../../model/table-types.js';
import { latestPlausibleTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { tablesAmong } from './store/records.js';

const LEFT_OUT: Record<LeftOutReason, string> = {
  system_catalog: 'that Databricks provides',
  information_schema: 'in information_schema',
  side_table: 'behind materialised views, metric views and streaming tables',
  filtered: 'excluded by the config',
};

/** Decides which of a page's records are stored, and counts the catalogs and tables that are not. */
export async function admit(
  view: View,
  source: string,
  filter: Filter,
  records: InventoryRecord[],
): Promise<{ admitted: InventoryRecord[]; notes: Note[] }> {
  const admitted: InventoryRecord[] = [];
  const notes: Note[] = [];

  for (const record of records) {
    // Filters are about catalogs and what they hold, and a group or a job is in none.
    if (INVENTORY_KINDS[record.kind].describes === 'source') {
      admitted.push(record);
      continue;
    }

    const isTyped = record.kind === 'tables' || record.kind === 'excluded_locations';
    const exclusion = filter(record.name, isTyped ? record.content.type : undefined);

    if (record.kind === 'excluded_locations') {
      if (exclusion) admitted.push(record);
    } else if (exclusion) {
      notes.push(...countLeftOut(record, exclusion.reason));
    } else {
      admitted.push(record);
      notes.push(...warningsAbout(record));
    }
  }

  return { admitted: await withoutOrphans(view, source, admitted), notes };
}

function countLeftOut({ kind, name }: InventoryRecord, reason: LeftOutReason): Note[] {
  const units: Partial<Record<InventoryRecord['kind'], string>> = {
    catalogs: 'catalog',
    schemas: parseGlueCatalog(name.catalog) && 'database',
    tables: 'table',
  };

  const unit = units[kind];
  if (unit === undefined) return [];

  const code = reason === 'filtered' ? `filtered_${unit}` : reason;

  return [{ level: 'left_out', code, message: LEFT_OUT[reason], unit, count: 1 }];
}

function warningsAbout(record: InventoryRecord): Note[] {
  if (record.kind !== 'tables' || record.isBlank) return [];

  // A Hive table that could not be described comes with a warning of its own.
  if (record.isIncomplete && isHiveCatalog(record.name.catalog)) return [];

  const { type, columns, createdAt, updatedAt } = record.content;
  const notes: Note[] = [];

  if (!isKnownType(type)) {
    const message = `of the unknown type ${type}, kept as reported.`;

    notes.push(countedWarning('unknown_table_type', 1, 'table', message));
  }
  // A table that points at another may get its columns from that table later.
  if (columns === null && !POINTER_TYPES.includes(type)) {
    notes.push(columnsUnknown(1));
  }
  if (Math.max(createdAt ?? 0, updatedAt ?? 0) > latestPlausibleTime()) {
    const message = "created or altered in the future. Check the dates, and this machine's clock.";

    notes.push(countedWarning('time_in_future', 1, 'table', message));
  }

  return notes;
}

export function columnsUnknown(count: number): Note {
  const message = 'with no columns listed, kept but not compared with any other.';

  return countedWarning('columns_unknown', count, 'table', message);
}

/**
 * Drops the text, grants and tags of tables that were left out, as they do not carry a type. What is
 * read for a whole source comes before the tables, and so cannot be checked against them.
 */
async function withoutOrphans(
  view: View,
  source: string,
  records: InventoryRecord[],
): Promise<InventoryRecord[]> {
  const describesTable = ({ kind, name }: InventoryRecord): boolean =>
    name.table !== undefined && kind !== 'tables' && isReadPerCatalog(kind);

  const keys = records.filter(describesTable).map((record) => keyOf(record.name));
  const tables = await tablesAmong(view, source, keys);

  for (const { kind, name } of records) if (kind === 'tables') tables.add(keyOf(name));

  return records.filter((record) => !describesTable(record) || tables.has(keyOf(record.name)));
}
