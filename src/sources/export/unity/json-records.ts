import { createReadStream } from 'node:fs';
import { JsonNesting } from '../json-nesting.js';
import { LONGEST_RECORD, tidyHeading } from './delimited.js';
import { faultAt } from './faults.js';
import { readEnd } from './file-ends.js';

interface JsonRecord {
  /** The line on which it starts. */
  line: number;
  text: string;
}

const BROKEN = 'the record that starts here is not valid JSON, or is cut short.';

export async function endsInBracket(path: string): Promise<boolean> {
  return /[\]}]\s*$/.test((await readEnd(path, 'tail', 64)).toString());
}

/** Throws at the first record that is broken. */
export async function checkJsonRecords(path: string): Promise<void> {
  for await (const record of readRecords(path)) parseRecord(record);
}

/** The line of the first record with a wanted value. */
export async function findJsonLine(
  path: string,
  heading: string,
  isWanted: (cell: string) => boolean,
): Promise<number | undefined> {
  for await (const record of readRecords(path)) {
    for (const [key, value] of Object.entries(parseRecord(record))) {
      if (tidyHeading(key) !== heading) continue;
      if (isWanted(typeof value === 'string' ? value : JSON.stringify(value))) return record.line;
    }
  }

  return undefined;
}

function parseRecord({ line, text }: JsonRecord): object {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may be a statement with a secret in it.
    throw faultAt(line, BROKEN);
  }
}

/** The objects in a list, or in JSON Lines. */
async function* readRecords(path: string): AsyncGenerator<JsonRecord> {
  const nesting = new JsonNesting();
  let recordDepth = 0;
  let record: JsonRecord | undefined;

  for await (const chunk of createReadStream(path, 'utf8') as AsyncIterable<string>) {
    let start = 0;

    for (let at = 0; at < chunk.length; at += 1) {
      const character = chunk.charAt(at);
      nesting.read(chunk.charCodeAt(at));

      if (record === undefined && character === '{') {
        recordDepth = nesting.depth;
        record = { line: nesting.line, text: '' };
        start = at;
      } else if (record === undefined && !/[\s,[\]]/.test(character)) {
        throw faultAt(nesting.line, 'expected a record, as in {"table_name": "orders"}.');
      } else if (record && nesting.depth < recordDepth) {
        yield { line: record.line, text: record.text + chunk.slice(start, at + 1) };
        record = undefined;
      }
    }

    if (record === undefined) continue;

    record.text += chunk.slice(start);
    if (record.text.length > LONGEST_RECORD)
      throw faultAt(record.line, 'the record is longer than 32 MB, or is not closed.');
  }

  if (record) throw faultAt(record.line, BROKEN);
  if (nesting.depth > 0) throw faultAt(nesting.line, 'the list is not closed. It is cut short.');
}
