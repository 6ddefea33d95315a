import { faultAt } from './faults.js';
import { readEnd } from './file-ends.js';

export interface Layout {
  /** Lines above the header, such as a title or Excel's `sep=;`. */
  skip: number;
  /** The bytes before the header. */
  headerOffset: number;
  delimiter: string;
  headings: string[];
  /** The number of headings, less any blank ones at the end. */
  namedWidth: number;
  /** The header has a space after each delimiter, so the values will too. */
  isPadded: boolean;
  /** Nothing at either end would mislead DuckDB's reader. */
  isRegular: boolean;
}

/** One statement of query history can be this long, and must fit in a record. */
export const LONGEST_RECORD = 32 * 1024 * 1024;

export const LINE_END = /\r\n|\n|\r/g;

/** The widest system table has 44. */
const MOST_COLUMNS = 1000;

const HEAD_BYTES = 256 * 1024;
const BYTE_ORDER_MARK = '\ufeff';
const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;
const DELIMITERS = [',', '\t', ';', '|'];

/** How far down a title and blank lines may push the header. */
const LATEST_HEADER_LINE = 20;

export function tidyHeading(heading: string): string {
  return heading
    .replace(/["'`]/g, '')
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** The header is the line that names most known columns. Nothing else about a file is guessed. */
export async function findLayout(path: string, known: string[]): Promise<Layout> {
  const head = (await readEnd(path, 'head', HEAD_BYTES)).toString();
  const mark = head.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const lines = head.slice(mark.length).split(AFTER_LINE_END, LATEST_HEADER_LINE);

  const candidates = lines.flatMap((line, skip) =>
    line.trim() === ''
      ? []
      : DELIMITERS.map((delimiter) => {
          const cells = splitHeader(line, delimiter);
          const headings = cells.map(tidyHeading);
          const matches = known.filter((name) => headings.includes(name)).length;

          return { skip, delimiter, cells, headings, matches };
        }),
  );

  const [header] = candidates.sort((a, b) => b.matches - a.matches);
  if (header === undefined) throw faultAt(undefined, 'it is empty, without even a header line.');

  const { skip, delimiter, cells, headings } = header;
  const namedWidth = headings.findLastIndex((heading) => heading !== '') + 1;
  if (namedWidth > MOST_COLUMNS)
    throw faultAt(skip + 1, 'the header has more than 1,000 columns. Leave out those not needed.');

  const title = lines.slice(0, skip).join('');
  const isPadded = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));

  return {
    skip,
    headerOffset: Buffer.byteLength(mark + title),
    delimiter,
    headings: headings.slice(0, MOST_COLUMNS),
    namedWidth,
    isPadded,
    isRegular:
      !isPadded && isPlainTitle(title, lines[skip] ?? '') && !(await endsInOverlongLine(path)),
  };
}

/** Every other piece between quotes is outside them, and only there does a delimiter count. */
function splitHeader(line: string, delimiter: string): string[] {
  const headings = [''];

  for (const [index, piece] of line.split('"').entries()) {
    const [continued = '', ...started] = index % 2 === 0 ? piece.split(delimiter) : [piece];

    headings[headings.length - 1] += continued;
    for (const heading of started) headings.push(heading);
  }

  return headings;
}

/** DuckDB skips the whole file after a title that has an open quote, or line ends of its own. */
function isPlainTitle(title: string, headerLine: string): boolean {
  return !title.includes('"') && new Set((title + headerLine).match(LINE_END)).size <= 1;
}

/** DuckDB refuses an overlong line anywhere else, but drops the last one without a word. */
async function endsInOverlongLine(path: string): Promise<boolean> {
  const tail = await readEnd(path, 'tail', LONGEST_RECORD);
  const firstHalf = tail.subarray(0, LONGEST_RECORD / 2);

  return tail.length === LONGEST_RECORD && !firstHalf.includes('\n');
}
