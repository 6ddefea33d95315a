import { createReadStream, createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { CsvError, type Info, parse } from 'csv-parse';
import { stringify } from 'csv-stringify';
import { LakemapError } from '../../../model/errors.js';

export interface Layout {
  /** Lines above the header, such as a title. */
  skip: number;
  delimiter: string;
  headings: string[];
  /** The header has a space after each delimiter, so the values will too. */
  isPadded: boolean;
}

/** One statement of query history can be this long, and must fit in a record. */
export const LONGEST_RECORD = 32 * 1024 * 1024;

const HEAD_BYTES = 256 * 1024;
const DELIMITERS = [',', '\t', ';', '|'];

/** How far down a title and blank lines may push the header. */
const LATEST_HEADER_LINE = 20;

const FAULTS = new Map([
  ['CSV_QUOTE_NOT_CLOSED', 'the file ends inside a quoted value. It is cut short.'],
  ['CSV_MAX_RECORD_SIZE', 'the record is longer than 32 MB, or a quote is not closed.'],
]);

export function tidyHeading(heading: string): string {
  return heading
    .replace(/^[\s"'`]+|[\s"'`]+$/g, '')
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** The header is the line that names most known columns. Nothing else about a file is guessed. */
export async function findLayout(path: string, known: string[]): Promise<Layout> {
  const lines = (await readHead(path)).split(/\r\n|\n|\r/).slice(0, LATEST_HEADER_LINE);
  if (lines.every((line) => line.trim() === '')) {
    throw new LakemapError('invalid', 'it is empty, without even a header line.');
  }

  const layouts = lines.flatMap((line, skip) =>
    DELIMITERS.map((delimiter) => {
      const cells = splitHeader(line, delimiter);
      const isPadded = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));

      return { skip, delimiter, headings: cells.map(tidyHeading), isPadded };
    }),
  );

  const matchesOf = ({ headings }: Layout): number =>
    known.filter((name) => headings.includes(name)).length;

  return layouts.reduce((best, layout) => (matchesOf(layout) > matchesOf(best) ? layout : best));
}

/**
 * Writes a file again in the strict form that DuckDB reads. This parser is far slower, but copes
 * with mixed line ends, blank rows and padding, and knows the line on which a file is broken.
 */
export async function rewriteStrictly(
  path: string,
  layout: Layout,
  target: string,
): Promise<Layout> {
  const width = layout.headings.length;

  const parser = parse({
    bom: true,
    delimiter: layout.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: layout.isPadded,
    relax_column_count: true,
    max_record_size: LONGEST_RECORD,
    info: true,
  });

  async function* checked(
    records: AsyncIterable<{ record: string[]; info: Info }>,
  ): AsyncGenerator<string[]> {
    for await (const { record, info } of records) {
      if (info.lines <= layout.skip || record.every((value) => value.trim() === '')) continue;

      if (record.length < width || record.slice(width).some((value) => value.trim() !== '')) {
        throw new LakemapError(
          'invalid',
          `line ${info.lines}: it has ${record.length} values, and the header has ${width}. The file is cut short, or a value needs quotes.`,
        );
      }

      yield record.slice(0, width);
    }
  }

  try {
    await pipeline(
      createReadStream(path),
      parser,
      checked,
      stringify({ quoted: true }),
      createWriteStream(target),
    );
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;

    const fault =
      FAULTS.get(error.code) ??
      'a quote is out of place. Put the value in quotes, and double each quote inside it.';
    throw new LakemapError('invalid', `line ${error.lines}: ${fault}`);
  }

  return { ...layout, skip: 0, delimiter: ',', isPadded: false };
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

async function readHead(path: string): Promise<string> {
  const file = await open(path);

  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);

    return new TextDecoder().decode(buffer.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}
