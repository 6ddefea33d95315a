import { type Layout, LONGEST_RECORD, tidyHeading } from './delimited.js';
import { type DuckDb, exactPath, identifier, literal } from './duckdb.js';

/** How to select from one file, with every value as text. */
export interface Scan {
  from: string;
  /** Each of the file's headings, tidied, with the expression for its values. */
  fields: [heading: string, expression: string][];
  /** Where the headings are first given. Parquet has no lines. */
  headerLine?: number;
  /** With no records there are no headings either, and that is no fault. */
  isEmpty?: boolean;
}

/** DuckDB's own sniffer is off: it makes numbers of ids, and skips lines that it finds odd. */
export function scanDelimited(path: string, { skip, delimiter, headings }: Layout): Scan {
  const columns = headings.map((_, index) => `c${index}: 'VARCHAR'`).join(', ');

  return {
    from: `read_csv(${exactPath(path)}, auto_detect = false, hive_partitioning = false, compression = 'none',
      header = true, skip = ${skip}, delim = ${literal(delimiter)}, quote = '"', escape = '"',
      max_line_size = ${LONGEST_RECORD}, buffer_size = ${LONGEST_RECORD}, columns = {${columns}})`,
    fields: headings.map((heading, index) => [heading, `c${index}`]),
    headerLine: skip + 1,
  };
}

/** Writers leave NULL fields out of a record, so the headings are those of all records together. */
export async function scanJson(path: string, duckDb: DuckDb): Promise<Scan> {
  const from = `read_json_objects(${exactPath(path)}, format = 'auto', hive_partitioning = false,
    compression = 'uncompressed', maximum_object_size = ${LONGEST_RECORD})`;

  const keys = await duckDb.all(
    `SELECT DISTINCT unnest(json_keys(json)) AS key FROM ${from} ORDER BY key`,
  );
  const isEmpty =
    keys.length === 0 && (await duckDb.all(`SELECT 1 FROM ${from} LIMIT 1`)).length === 0;

  const fields = keys.map(({ key }): Scan['fields'][number] => {
    const pointer = `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;

    return [tidyHeading(String(key)), `json_extract_string(json, ${literal(pointer)})`];
  });

  return { from, fields, headerLine: 1, isEmpty };
}

export async function scanParquet(path: string, duckDb: DuckDb): Promise<Scan> {
  const from = `read_parquet(${exactPath(path)}, hive_partitioning = false, binary_as_string = true)`;
  const described = await duckDb.all(`DESCRIBE SELECT * FROM ${from}`);

  const fields = described.map(({ column_name }): Scan['fields'][number] => [
    tidyHeading(String(column_name)),
    `CAST(${identifier(String(column_name))} AS VARCHAR)`,
  ]);

  return { from, fields };
}
