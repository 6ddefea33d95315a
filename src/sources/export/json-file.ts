import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { isDeeperThan } from '../../config/config-text.js';
import { codeOf, LakemapError, messageOf } from '../../model/errors.js';
import { decodeText } from '../../text/encodings.js';
import type { ExportFolder } from './config.js';

/** Just under the longest string that Node can hold. */
const MOST_MEGABYTES = 500;
const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;

/** A visual Glue job, the deepest of these files, has about 15. */
const MOST_LEVELS = 100;

/** Where V8 gives no position for a syntax error, it quotes this many characters before it. */
const QUOTED_BEFORE = 10;

/** Reads a file that a vendor's CLI printed. `label` is its path within the export. */
export async function readJsonFile(folder: ExportFolder, label: string): Promise<unknown> {
  const text = decodeText(
    await readWholeFile(join(folder.path, label), label),
    label,
    folder.encoding,
  );
  const refuse = (fault: string): LakemapError =>
    new LakemapError('invalid', `${label} ${fault}. Save it again, with --output json.`);

  if (text.trim() === '') throw refuse('is empty');

  const { value, brokenLine } = parseJsonOrLine(text);
  if (brokenLine) throw refuse(`is not valid JSON, or is cut short, at line ${brokenLine}`);
  if (isDeeperThan(MOST_LEVELS, value))
    throw refuse(`is nested more than ${MOST_LEVELS} levels deep`);

  return value;
}

/** Gives only the line of a syntax error, because V8's message may quote a password. */
export function parseJsonOrLine(text: string): { value?: unknown; brokenLine?: number } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    return { brokenLine: text.slice(0, positionOf(error, text)).split(/\r\n?|\n/).length };
  }
}

async function readWholeFile(path: string, label: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= MOST_BYTES) {
      const bytes = await readFile(path);

      return /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MOST_BYTES }) : bytes;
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

function positionOf(syntaxError: unknown, text: string): number {
  const message = messageOf(syntaxError);

  const [, isCut, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (excerpt !== undefined) return isCut ? text.indexOf(excerpt) + QUOTED_BEFORE : 0;

  return Math.min(Number(/position (\d+)/.exec(message)?.[1] ?? Infinity), text.trimEnd().length);
}
