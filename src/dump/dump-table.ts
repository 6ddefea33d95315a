import type { ReportSettings } from '../config/report-settings.js';
import type { View } from '../store/schema.js';

export interface ValueOfType {
  VARCHAR: string;
  'VARCHAR[]': string[];
  BIGINT: number;
  DOUBLE: number;
  BOOLEAN: boolean;
  /** In ISO 8601. */
  TIMESTAMPTZ: string;
}

type Columns = Record<string, [type: keyof ValueOfType, description?: string]>;

type Row<Own extends Columns> = { [Name in keyof Own]: ValueOfType[Own[Name][0]] | null };

/** One Parquet file. A row's other fields are left out. */
export interface DumpTable<Own extends Columns = Columns> {
  /** What one row is. */
  description: string;
  columns: Own;
  pages(view: View, settings: ReportSettings): AsyncIterable<Row<NoInfer<Own>>[]>;
}

export function dumpTable<const Own extends Columns>(table: DumpTable<Own>): DumpTable {
  return table;
}
