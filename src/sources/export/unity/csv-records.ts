import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { type CsvLayout, cellPattern, splitCells } from './csv-layout.js';
import { faultAt, LONGEST_RECORD } from './faults.js';

// DuckDB splits and checks the cells. It needs help with where records end: its strict mode refuses
// mixed line ends and blank rows, and its errors count records rather than lines. Its lenient modes
// are no way out. `strict_mode = false` alters values, and `store_rejects` drops an overlong record
// in silence and holds every rejected row in memory, beyond `memory_limit`.

interface CsvRecord {
  /** The line on which it starts. */
  line: number;
  /** Without its line end. */
  text: string;
}

/** Copies a file from its header on, with one kind of line end, no padding and blank rows emptied. */
export function writeRegularCopy(path: string, layout: CsvLayout, target: string): Promise<void> {
  const { delimiter, isPadded } = layout;
  const blank = new RegExp(String.raw`^[\s"${delimiter}]*$`);

  const unpadded = (text: string): string =>
    splitCells(text, layout)
      .map((cell) => cell.trimStart())
      .join(delimiter);

  async function* lines(): AsyncGenerator<string> {
    for await (const records of readRecords(path, layout)) {
      const texts = records.map(({ text }) => (blank.test(text) ? '' : text));

      yield texts.map((text) => `${isPadded ? unpadded(text) : text}\n`).join('');
    }
  }

  return writeFile(target, lines());
}

/** The line of the first wanted record. `number` counts as DuckDB does, from 1 at the header. */
export async function findRecordLine(
  path: string,
  layout: CsvLayout,
  isWanted: (text: string, number: number) => boolean,
): Promise<number | undefined> {
  let number = 0;

  for await (const records of readRecords(path, layout)) {
    for (const { line, text } of records) {
      number += 1;
      if (isWanted(text, number)) return line;
    }
  }

  return undefined;
}

async function* readRecords(path: string, layout: CsvLayout): AsyncGenerator<CsvRecord[]> {
  const cell = cellPattern(layout);

  // A return at the end of a chunk may be the first half of a CRLF, so it waits for the next one.
  const record = new RegExp(
    String.raw`(${cell}(?:[${layout.delimiter}]${cell})*)(?:\r?\n|\r(?!$))`,
    'gy',
  );

  let line = layout.headerLine;
  let rest = '';

  for await (const chunk of withFinalLineEnd(path, layout.headerOffset)) {
    const records: CsvRecord[] = [];
    rest += chunk;

    for (const [whole, text = ''] of rest.matchAll(record)) {
      records.push({ line, text });
      line += text.split(/\r\n?|\n/).length;
      rest = rest.slice(whole.length);
    }

    yield records;

    if (rest.length > LONGEST_RECORD)
      throw faultAt(line, 'the record is longer than 32 MB, or a quote is not closed.');
  }

  if (rest !== '') throw faultAt(line, 'the file ends inside a quoted value. It is cut short.');
}

async function* withFinalLineEnd(path: string, start: number): AsyncGenerator<string> {
  yield* createReadStream(path, { start, encoding: 'utf8', highWaterMark: 4 * 1024 * 1024 });
  yield '\n';
}
