import { readFileSync, statSync } from 'node:fs';
import { parse as parseTomlText, TomlError } from 'smol-toml';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { decodeText } from '../text/encodings.js';
import { MOST_LEVELS, parseYaml, TOO_DEEP } from './yaml-text.js';

/** Room for a list of 30,000 table names. */
const MOST_MEGABYTES = 2;

/** A line's indent, with any dash and key. */
const BEFORE_VALUE = /^[-\t \u00a0]*([\w."]+[ \u00a0]*[:=][ \u00a0]*)?/gm;

/** A file of YAML, JSON or TOML, with every scalar as text. */
export function readConfigText(path: string): Record<string, unknown> {
  const text = withPlainSpacing(decodeText(readBytes(path), path));
  const isToml = /\.toml$/i.test(path);

  const parsed = isToml ? parseToml(path, text) : parseYaml(path, text);
  if (isDeeperThan(MOST_LEVELS, parsed)) throw new LakemapError('usage', `${path}: ${TOO_DEEP}`);

  const content = isToml ? withTextScalars(parsed) : parsed;
  if (isMapping(content)) return content;

  throw new LakemapError(
    'usage',
    `${path}: expected keys such as "sources:" at the top level. \`lakemap init\` writes an example.`,
  );
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function readBytes(path: string): Buffer {
  let problem = `is larger than ${MOST_MEGABYTES} MB, the most that a config may be. Check the path.`;

  try {
    if (statSync(path).size <= MOST_MEGABYTES * 1024 * 1024) return readFileSync(path);
  } catch (error) {
    problem =
      codeOf(error) === 'ENOENT'
        ? 'no such file. Check the path, or write one with `lakemap init`.'
        : `cannot be read (${messageOf(error)}).`;
  }

  throw new LakemapError('usage', `${path}: ${problem}`);
}

/** Text copied from a web page has no-break spaces. Those before a value are taken for spaces. */
function withPlainSpacing(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(BEFORE_VALUE, (start) => start.replaceAll('\u00a0', ' '));
}

/** Stops at `levels`, because a YAML alias can make a value contain itself. */
export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;

  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}

function parseToml(path: string, text: string): unknown {
  try {
    return parseTomlText(text, { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;

    // Only the first line is kept: the rest quotes the config, which may hold a secret.
    const cause = error.message.replace(/^Invalid TOML document: |\n.*$/gs, '');

    throw new LakemapError(
      'usage',
      `${path}: line ${error.line}, column ${error.column}: ${cause}. In TOML, text goes in quotes.`,
    );
  }
}

/** Turns every scalar into a string, as the YAML reader does, and drops keys with no value. */
export function withTextScalars(value: unknown): unknown {
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(withTextScalars);
  if (!isMapping(value)) return String(value);

  const given = Object.entries(value).filter(([, item]) => item !== undefined && item !== null);

  return Object.fromEntries(given.map(([key, item]) => [key, withTextScalars(item)]));
}
