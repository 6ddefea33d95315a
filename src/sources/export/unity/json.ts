import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { DuckDb } from '../../../duckdb/duckdb.js';
import { exactPath, literal } from '../../../duckdb/quoting.js';
import { messageOf } from '../../../model/errors.js';
import { parseJson } from '../../../text/json.js';
import { parseJsonOrLine } from '../json-file.js';
import { normaliseHeading } from './csv-layout.js';
import { faultAt, isFileFault, LONGEST_RECORD } from './faults.js';
import { findLine, readBytes } from './file-text.js';
import type { Scan } from './typed-rows.js';
import { type FileStaging, whileReading, writeParquet } from './write-parquet.js';

const END_BYTES = 4096;
const NOT_A_RECORD = 'expected a record, as in {"table_name": "orders"}.';

/** A key, and a value that is a string or a number. */
const MEMBER = /"([^"]+)"\s*:\s*(?:"([^"]*)"|([\w.+-]+))/g;

/** Stages a list of records, or JSON Lines. */
export async function stageJson(staging: FileStaging, path: string): Promise<void> {
  const { size } = await stat(path);

  // Spark writes empty part files, but a lone one is what a failed command leaves.
  if (size === 0 && dirname(staging.file.label) === '.')
    throw faultAt(undefined, 'it is empty. If there are no rows, write [] in it.');

  // DuckDB takes a list that stops after a comma for a whole one.
  if (/,\s*$/.test(String(await readBytes(path, Math.max(size - END_BYTES, 0), END_BYTES))))
    throw faultAt(undefined, 'it ends in a comma. It is cut short.');

  try {
    await writeParquet(staging, await scanJson(path, staging.duckDb));
  } catch (error) {
    if (!isFileFault(error)) throw error;

    const line = await whileReading(staging, findBrokenLine(path, size));

    throw faultAt(line, describeRejection(messageOf(error)));
  }
}

/** Writers leave NULL fields out of a record, so the headings are those of all records together. */
async function scanJson(path: string, duckDb: DuckDb): Promise<Scan> {
  const from = `read_json_objects(${exactPath(path)}, format = 'auto', hive_partitioning = false,
    compression = 'uncompressed', maximum_object_size = ${LONGEST_RECORD})`;

  const keys = await duckDb.all(`
    SELECT DISTINCT unnest(if(starts_with(json, '{'), json_keys(json), error(${literal(NOT_A_RECORD)}))) AS key
    FROM ${from} ORDER BY key`);

  return {
    from,
    fields: keys.map(({ key }) => {
      const pointer = `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;

      return [normaliseHeading(String(key)), `json_extract_string(json, ${literal(pointer)})`];
    }),
    headerLine: 1,
    isEmpty: keys.length === 0 && (await duckDb.all(`FROM ${from} LIMIT 1`)).length === 0,
    findLine: (heading, isWanted) =>
      findLine(path, (line) =>
        [...line.matchAll(MEMBER)].some(
          ([, key = '', text, number = '']) =>
            normaliseHeading(key) === heading && isWanted(text ?? number),
        ),
      ),
  };
}

/** DuckDB's own line numbers are wrong. A list must be parsed whole, so a long one gets none. */
async function findBrokenLine(path: string, size: number): Promise<number | undefined> {
  const head = String(await readBytes(path, 0, END_BYTES));
  const isBroken = (text: string): boolean =>
    text !== '' && !(text.startsWith('{') && parseJson(text));

  if (/^\s*\[/.test(head))
    return size > LONGEST_RECORD
      ? undefined
      : parseJsonOrLine(await readFile(path, 'utf8')).brokenLine;

  const hasRecordPerLine = !/^\s*\{ *[\r\n]/.test(head);

  return hasRecordPerLine ? findLine(path, (line) => isBroken(line.trim())) : undefined;
}

function describeRejection(message: string): string {
  if (message.includes(NOT_A_RECORD)) return NOT_A_RECORD;
  if (message.includes('maximum_object_size'))
    return 'a record is longer than 32 MB, or is not closed.';

  const [, cause = 'a list is not closed'] =
    /at byte \d+ in [\w/]+ \d+: ([^.]+)/.exec(message) ?? [];

  return `it is not valid JSON, or is cut short (${cause}).`;
}
