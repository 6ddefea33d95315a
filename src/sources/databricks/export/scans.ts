import { open } from 'node:fs/promises';
import { LakemapError } from '../../../model/errors.js';
import { type DuckDb, exactPath, identifier, literal } from './duckdb.js';
import type { FileFormat } from './folder.js';

/** How to select from one file, with every value as text. */
export interface Scan {
  from: string;
  /** Each of the file's headings, tidied, with the expression for its values. */
  fields: [heading: string, expression: string][];
  /** With no records there are no headings either, and that is no fault. */
  isEmpty?: boolean;
}

/** One statement of query history can be this long, and must fit on a line. */
const LONGEST_RECORD = 32 * 1024 * 1024;

const HEAD_BYTES = 256 * 1024;
const DELIMITERS = [',', '\t', ';', '|'];

/** How far down a title and blank lines may push the header. */
const LATEST_HEADER_LINE = 20;

export function scanOf(
  format: FileFormat,
  path: string,
  known: string[],
  duckDb: DuckDb,
): Promise<Scan> {
  switch (format) {
    case 'csv':
      return scanDelimited(path, known);
    case 'json':
      return scanJson(path, duckDb);
    case 'parquet':
      return scanParquet(path, duckDb);
  }
}

export function tidyHeading(heading: string): string {
  return heading
    .replace(/^[\s"'`]+|[\s"'`]+$/g, '')
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** The header is found, and nothing else guessed: a sniffer makes numbers of ids and drops odd lines. */
async function scanDelimited(path: string, known: string[]): Promise<Scan> {
  const lines = (await readHead(path)).split(/\r\n|\n|\r/).slice(0, LATEST_HEADER_LINE);
  if (lines.every((line) => line.trim() === '')) {
    throw new LakemapError('invalid', 'it is empty, without even a header line.');
  }

  const layouts = lines.flatMap((line, skip) =>
    DELIMITERS.map((delimiter) => {
      const headings = splitHeader(line, delimiter).map(tidyHeading);

      return {
        skip,
        delimiter,
        headings,
        matches: new Set(headings.filter((name) => known.includes(name))).size,
      };
    }),
  );
  const { skip, delimiter, headings } = layouts.reduce((best, layout) =>
    layout.matches > best.matches ? layout : best,
  );

  const columns = headings.map((_, index) => `c${index}: 'VARCHAR'`).join(', ');

  return {
    from: `read_csv(${exactPath(path)}, auto_detect = false, hive_partitioning = false, compression = 'none',
      header = true, skip = ${skip}, delim = ${literal(delimiter)}, quote = '"', escape = '"',
      max_line_size = ${LONGEST_RECORD}, buffer_size = ${LONGEST_RECORD}, columns = {${columns}})`,
    fields: headings.map((heading, index) => [heading, `c${index}`]),
  };
}

/** Splits at the delimiters that have an even number of quotes after them, and so are outside any. */
function splitHeader(line: string, delimiter: string): string[] {
  const headings = [''];

  for (const [index, piece] of line.split('"').entries()) {
    const [continued = '', ...started] = index % 2 === 0 ? piece.split(delimiter) : [piece];

    headings[headings.length - 1] += continued;
    for (const heading of started) headings.push(heading);
  }

  return headings;
}

/** Writers leave NULL fields out of a record, so the headings are those of all records together. */
async function scanJson(path: string, duckDb: DuckDb): Promise<Scan> {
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

  return { from, fields, isEmpty };
}

async function scanParquet(path: string, duckDb: DuckDb): Promise<Scan> {
  const from = `read_parquet(${exactPath(path)}, hive_partitioning = false, binary_as_string = true)`;
  const described = await duckDb.all(`DESCRIBE SELECT * FROM ${from}`);

  const fields = described.map(({ column_name }): Scan['fields'][number] => [
    tidyHeading(String(column_name)),
    `CAST(${identifier(String(column_name))} AS VARCHAR)`,
  ]);

  return { from, fields };
}

async function readHead(path: string): Promise<string> {
  const file = await open(path);

  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);

    return new TextDecoder().decode(buffer.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}
