import { maxBy } from 'es-toolkit/array';
import { faultAt } from './faults.js';
import { readBytes } from './file-text.js';

export interface CsvLayout {
  /** Above it may be a title, or Excel's `sep=;`. */
  headerLine: number;
  /** The number of bytes before the header. */
  headerOffset: number;
  delimiter: string;
  headings: string[];
  /** The header has a space after each delimiter, so the values will too. */
  isPadded: boolean;
  /** What comes before a quote within a value: another quote, or a backslash as Spark writes by default. */
  escapeMark: '"' | '\\';
}

type Dialect = Pick<CsvLayout, 'delimiter' | 'escapeMark'>;

/** The widest system table has 44. */
const MOST_COLUMNS = 1000;

/** How far down a title and blank lines may push the header. */
const LATEST_HEADER_LINE = 20;
const HEAD_BYTES = 256 * 1024;

const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;
const DELIMITERS = [',', '\t', ';', '|'];

export function normaliseHeading(heading: string): string {
  return heading
    .replace(/["'`]/g, '')
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/**
 * The header is the line that names the most known columns. DuckDB's sniffer goes by the shape of
 * the rows instead, and skips leading rows that it finds odd.
 */
export async function findLayout(path: string, known: string[]): Promise<CsvLayout> {
  const head = (await readBytes(path, 0, HEAD_BYTES)).toString();
  const lines = head.split(AFTER_LINE_END, LATEST_HEADER_LINE);

  const candidates = lines.flatMap((line, index) =>
    DELIMITERS.map((delimiter) => {
      const cells = splitCells(line, { delimiter, escapeMark: '"' });

      return { line, index, delimiter, cells, headings: cells.map(normaliseHeading) };
    }),
  );

  const header = maxBy(
    candidates.filter(({ line }) => line.trim() !== ''),
    ({ headings }) => known.filter((name) => headings.includes(name)).length,
  );
  if (header === undefined) throw faultAt(undefined, 'it is empty, without even a header line.');

  const { index, delimiter, cells, headings } = header;
  const namedWidth = headings.findLastIndex((heading) => heading !== '') + 1;
  if (namedWidth > MOST_COLUMNS)
    throw faultAt(index + 1, 'the header has more than 1,000 columns. Leave out those not needed.');

  // Blank headings at the end count as columns only if the first row has them too.
  const firstRowWidth = splitCells(lines[index + 1] ?? '', { delimiter, escapeMark: '"' }).length;

  return {
    headerLine: index + 1,
    headerOffset: Buffer.byteLength(lines.slice(0, index).join('')),
    delimiter,
    headings: headings.slice(0, Math.max(namedWidth, Math.min(firstRowWidth, MOST_COLUMNS))),
    isPadded: cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' ')),
    escapeMark: '"',
  };
}

/** The pattern of one cell as it is written. A quote opens a value only at the start of its cell. */
export function cellPattern({ delimiter, escapeMark }: Dialect): string {
  const quoted =
    escapeMark === '"' ? '"[^"]*(?:""[^"]*)*"(?!")' : String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`;

  return String.raw`(?: *${quoted}|(?! *"))[^${delimiter}\r\n]*`;
}

/** The cells keep their quotes and padding. */
export function splitCells(record: string, dialect: Dialect): string[] {
  const { delimiter } = dialect;
  const cell = new RegExp(`[${delimiter}]${cellPattern(dialect)}`, 'g');

  return (`${delimiter}${record}`.match(cell) ?? []).map((text) => text.slice(1));
}
