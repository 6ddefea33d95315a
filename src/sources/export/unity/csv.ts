import { stat } from 'node:fs/promises';
import { exactPath, literal } from '../../../duckdb/quoting.js';
import { messageOf } from '../../../model/errors.js';
import { counted } from '../../../text/phrases.js';
import { relation } from '../../databricks/relations.js';
import { type CsvLayout, findLayout, splitCells } from './csv-layout.js';
import { findRecordLine, writeRegularCopy } from './csv-records.js';
import { faultAt, LONGEST_RECORD, lineOf } from './faults.js';
import { readBytes } from './file-text.js';
import type { Scan } from './typed-rows.js';
import { type FileStaging, whileReading, writeParquet } from './write-parquet.js';

const CSV_ERROR = /^[\w ]+ Error: (CSV Error|The CSV Parser|The Parallel CSV Reader)/;
const REJECTED_RECORD = /^[\w ]+ Error: CSV Error on Line: (\d+)/;

/** A file that is not standard CSV is read as Spark's. If it is neither, the reading that got further has the real fault. */
export async function stageCsv(staging: FileStaging, path: string): Promise<void> {
  const layout = await findLayout(path, Object.keys(relation(staging.name).columns));

  await stageAs(staging, path, layout).catch(async (fault) => {
    const line = lineOf(fault);
    if (line === undefined) throw fault;

    await stageAs(staging, path, { ...layout, escapeMark: '\\' }).catch((other) => {
      throw (lineOf(other) ?? Number.POSITIVE_INFINITY) > line ? other : fault;
    });
  });
}

/** DuckDB reads most files as they are. If it refuses one, it gets a regular copy to read or reject. */
async function stageAs(staging: FileStaging, path: string, layout: CsvLayout): Promise<void> {
  const isPlain = layout.headerLine === 1 && !layout.isPadded && !(await mayEndInLongRecord(path));

  try {
    if (isPlain) return await writeParquet(staging, scanCsv(path, path, layout));
  } catch (error) {
    if (!CSV_ERROR.test(messageOf(error))) throw error;
  }

  const copy = `${staging.scratch}.regular`;
  await whileReading(staging, writeRegularCopy(path, layout, copy));

  try {
    await writeParquet(staging, scanCsv(copy, path, layout));
  } catch (error) {
    const [, rejected] = REJECTED_RECORD.exec(messageOf(error)) ?? [];
    if (rejected === undefined) throw error;

    const search = findRecordLine(path, layout, (_, number) => number === Number(rejected));

    throw faultAt(await whileReading(staging, search), describeRejection(messageOf(error)));
  }
}

/** Lines are looked for in the `original`, which is the file that the user knows. */
function scanCsv(path: string, original: string, layout: CsvLayout): Scan {
  const { headerLine, delimiter, headings, escapeMark } = layout;
  const columns = headings.map((_, index) => `c${index}: 'VARCHAR'`).join(', ');

  return {
    from: `read_csv(${exactPath(path)}, auto_detect = false, hive_partitioning = false, compression = 'none',
      header = true, delim = ${literal(delimiter)}, quote = '"', escape = ${literal(escapeMark)},
      max_line_size = ${LONGEST_RECORD}, buffer_size = ${LONGEST_RECORD}, columns = {${columns}})`,
    fields: headings.map((heading, index) => [heading, `c${index}`]),
    headerLine,
    findLine: (heading, isWanted) =>
      findRecordLine(original, layout, (record) =>
        isWanted(unquote(splitCells(record, layout)[headings.indexOf(heading)] ?? '', layout)),
      ),
  };
}

function unquote(cell: string, { escapeMark }: CsvLayout): string {
  return cell.replace(/^ *"(.*)" *$/s, (_, value: string) =>
    value.replaceAll(`${escapeMark}"`, '"'),
  );
}

/** DuckDB refuses an overlong record anywhere else, but drops the last one in silence. */
async function mayEndInLongRecord(path: string): Promise<boolean> {
  const start = (await stat(path)).size - LONGEST_RECORD;

  return start >= 0 && !(await readBytes(path, start, LONGEST_RECORD / 2)).includes('\n');
}

/** DuckDB's own message quotes the record, which may be a statement with a secret in it. */
function describeRejection(message: string): string {
  if (/^Maximum line size/m.test(message)) return 'the record is longer than 32 MB.';

  const [, expected, found] =
    /^Expected Number of Columns: (\d+) Found: (\d+)/m.exec(message) ?? [];
  if (found === undefined)
    return 'a quote is out of place. Put the value in quotes, and double each quote inside it.';

  // DuckDB stops counting at the first value too many.
  const values =
    Number(found) > Number(expected) ? 'too many values' : counted(Number(found), 'value');

  return `it has ${values}, and the header has ${expected}. The file is cut short, or a value needs quotes.`;
}
