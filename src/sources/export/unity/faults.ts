import { maskCredentials } from '../../../credentials/mask-credentials.js';
import { isDiskFull } from '../../../files/disk.js';
import { LakemapError, messageOf } from '../../../model/errors.js';
import { truncate } from '../../../text/phrases.js';
import type { ColumnType } from '../../databricks/relations.js';
import type { BadValue } from './conversions.js';
import type { DataFile } from './folder.js';
import { type DateOrder, isTime, YEAR_LAST } from './times.js';

/** One statement of query history can be this long, and must fit in a record. */
export const LONGEST_RECORD = 32 * 1024 * 1024;

/** The DuckDB errors that mean a bad file, rather than a problem with the machine. */
const FILE_FAULT =
  /^(Invalid Input|Conversion|Invalid|Binder|Not implemented) Error|Parquet|TProtocolException/;

const EXAMPLES: Partial<Record<ColumnType, string>> = {
  int: 'a whole number',
  bigint: 'a whole number',
  double: 'a number',
  boolean: 'true or false',
  flag: 'YES or NO',
  timestamp: 'a time such as 2026-01-31T09:30:00Z',
  date: 'a date such as 2026-01-31',
};

class FileFault extends LakemapError {
  readonly line: number | undefined;

  constructor(line: number | undefined, cause: string) {
    super('invalid', line === undefined ? cause : `line ${line}: ${cause}`);
    this.line = line;
  }
}

/** The error for a bad file. `withFileName` adds which file it is. */
export function faultAt(line: number | undefined, cause: string): LakemapError {
  return new FileFault(line, cause);
}

/** Undefined for any error but a fault on one line of a file. */
export function lineOf(error: unknown): number | undefined {
  return error instanceof FileFault ? error.line : undefined;
}

export function isFileFault(error: unknown): boolean {
  return (
    !(error instanceof LakemapError) && !isDiskFull(error) && FILE_FAULT.test(messageOf(error))
  );
}

/** A cell in the wrong column can be a SQL statement, and no message may keep its literals. */
function isQuotable(cell: string): boolean {
  return !/['"=@]/.test(cell);
}

/** `orders` are the orders of day and month that the file's dates prove. */
export function describeBadValue(
  { column, text }: BadValue,
  type: ColumnType,
  orders: DateOrder[],
): string {
  const shown = isQuotable(text) ? `"${maskCredentials(text)}"` : 'other text';
  const holding = `the column ${column} holds ${shown}`;
  const isYearLast = isTime(type) && new RegExp(YEAR_LAST).test(text);
  if (!isYearLast || orders.length === 1) return `${holding}, which is not ${EXAMPLES[type]}.`;

  const doubt =
    orders.length === 0
      ? 'no date in the file shows whether the day or the month comes first'
      : 'some dates in the file put the day first, and some the month';

  return `${holding}, and ${doubt}. Write it as ${EXAMPLES[type]}.`;
}

/** Names the file in an error that is the file's fault. Any other error is returned unchanged. */
export function withFileName(file: DataFile, error: unknown): unknown {
  const message = messageOf(error);
  const fault = (cause: string): LakemapError =>
    new LakemapError('invalid', `${file.label}: ${cause}`);

  if (error instanceof LakemapError) return error.kind === 'invalid' ? fault(message) : error;
  if (/EACCES|Permission denied/.test(message)) return fault('permission to read it was denied.');
  if (!isFileFault(error)) return error;

  const detail = message.split('\n')[0]?.replace(/^[\w ]+ Error: | (in|of) file ["'].*?["']/g, '');

  return fault(
    `it is not valid ${file.format.toUpperCase()}, or is cut short (${truncate(detail ?? '', 200)}).`,
  );
}
