import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { CsvError, parse } from 'csv-parse';
import { stringify } from 'csv-stringify';
import { counted } from '../../../text/phrases.js';
import { type Layout, LINE_END, LONGEST_RECORD } from './delimited.js';
import { faultAt } from './faults.js';

// This parser is far slower than DuckDB's, but copes with mixed line ends, blank rows and padding,
// and knows the line on which a file is broken.

interface CsvRecord {
  /** The line on which it starts. */
  line: number;
  cells: string[];
}

const FAULTS = new Map([
  ['CSV_QUOTE_NOT_CLOSED', 'the file ends inside a quoted value. It is cut short.'],
  ['CSV_MAX_RECORD_SIZE', 'the record is longer than 32 MB, or a quote is not closed.'],
]);

const MISPLACED_QUOTE =
  'a quote is out of place. Put the value in quotes, and double each quote inside it (in Spark, set the option escape to a quote).';

/** Writes a file again from its header on, in the strict form that DuckDB reads. */
export function rewriteStrictly(path: string, layout: Layout, target: string): Promise<void> {
  const width = layout.headings.length;

  async function* rows(records: AsyncIterable<CsvRecord>): AsyncGenerator<string[]> {
    for await (const { line, cells } of records) {
      if (cells.every(isBlank)) continue;

      if (cells.length < layout.namedWidth || !cells.slice(width).every(isBlank)) {
        throw faultAt(
          line,
          `it has ${counted(cells.length, 'value')}, and the header has ${layout.namedWidth}. The file is cut short, or a value needs quotes.`,
        );
      }

      yield layout.headings.map((_, index) => cells[index] ?? '');
    }
  }

  return withRecords(path, layout, (records) =>
    pipeline(rows(records), stringify({ quoted: true }), createWriteStream(target)),
  );
}

export function findCsvLine(
  path: string,
  layout: Layout,
  heading: string,
  isWanted: (cell: string) => boolean,
): Promise<number | undefined> {
  const column = layout.headings.indexOf(heading);

  return withRecords(path, layout, async (records) => {
    for await (const { line, cells } of records) {
      if (isWanted(cells[column] ?? '')) return line;
    }

    return undefined;
  });
}

/**
 * A quote inside an unquoted value, as in JSON text between tabs, is plain text. The parser allows
 * it only together with a broken quoted value, so it is allowed only once a file is seen to need it.
 */
async function withRecords<Result>(
  path: string,
  layout: Layout,
  use: (records: AsyncIterable<CsvRecord>) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(readRecords(path, layout, false));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;

    return use(readRecords(path, layout, true));
  }
}

async function* readRecords(
  path: string,
  layout: Layout,
  allowsBareQuotes: boolean,
): AsyncGenerator<CsvRecord> {
  // Counted here, since the parser takes a CRLF inside quotes for two lines.
  let nextLine = layout.skip + 1;
  const startLines: number[] = [];

  const file = createReadStream(path, { start: layout.headerOffset });
  const parser = parse({
    delimiter: layout.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: layout.isPadded,
    relax_column_count: true,
    relax_quotes: allowsBareQuotes,
    max_record_size: LONGEST_RECORD,
    on_record: (cells) => {
      startLines.push(nextLine);
      nextLine += 1 + (cells.join().match(LINE_END)?.length ?? 0);

      return cells;
    },
  });

  file.on('error', (error) => parser.destroy(error)).pipe(parser);

  try {
    for await (const cells of parser) yield { line: startLines.shift() ?? nextLine, cells };
  } catch (error) {
    if (!(error instanceof CsvError) || error.code === 'INVALID_OPENING_QUOTE') throw error;

    throw faultAt(nextLine, FAULTS.get(error.code) ?? MISPLACED_QUOTE);
  } finally {
    file.destroy();
  }
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}
