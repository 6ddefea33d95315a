import { readFile, stat } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { codeOf, LakemapError, messageOf } from '../../model/errors.js';
import { decodeText } from '../../text/encodings.js';
import { JsonNesting } from './json-nesting.js';

/** Just under the longest string that Node can hold. */
const MOST_MEGABYTES = 500;
const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;

/** A visual Glue job, the deepest of these files, has about 15. */
const MOST_LEVELS = 100;

/** How much of the text before a fault V8 quotes, where it gives no position. */
const QUOTED_BEFORE = 10;

/** A file that a vendor's CLI printed, as a shell or an editor may have saved it. */
export async function readJsonFile(path: string, label: string): Promise<unknown> {
  const text = await readText(path, label);
  const refuse = (fault: string): LakemapError =>
    new LakemapError('invalid', `${label} ${fault}. Save it again, with --output json.`);

  if (text.trim() === '') throw refuse('is empty');

  const { depth, line } = follow(text, text.length);
  if (depth > MOST_LEVELS)
    throw refuse(`is nested more than ${MOST_LEVELS} levels deep, at line ${line}`);

  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message quotes the text around the fault, which may be a password.
    const fault = follow(text, positionOf(messageOf(error), text));

    throw refuse(`is not valid JSON, or is cut short, at line ${fault.line}`);
  }
}

async function readText(path: string, label: string): Promise<string> {
  try {
    if ((await stat(path)).size <= MOST_BYTES) {
      const bytes = await readFile(path);

      return decodeText(
        /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MOST_BYTES }) : bytes,
      );
    }
  } catch (error) {
    if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') {
      throw new LakemapError(
        'invalid',
        `${label} cannot be read (${messageOf(error)}). Save it again.`,
      );
    }
  }

  throw new LakemapError(
    'invalid',
    `${label} holds more than ${MOST_MEGABYTES} MB. Take its indentation out with \`jq -c\`, or split its list over several files.`,
  );
}

/** Reads up to a position, or to where the text gets too deep. */
function follow(text: string, end: number): JsonNesting {
  const nesting = new JsonNesting();

  for (let at = 0; at < end && nesting.depth <= MOST_LEVELS; at += 1)
    nesting.read(text.charCodeAt(at));

  return nesting;
}

function positionOf(complaint: string, text: string): number {
  const [, isCut, excerpt] =
    /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(complaint) ?? [];
  if (excerpt !== undefined) return isCut ? text.indexOf(excerpt) + QUOTED_BEFORE : 0;

  return Math.min(
    Number(/position (\d+)/.exec(complaint)?.[1] ?? text.length),
    text.trimEnd().length,
  );
}
