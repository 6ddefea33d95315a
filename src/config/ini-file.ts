import { readFileSync } from 'node:fs';
import { parse } from 'ini';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { decodeText } from '../text/encodings.js';

const HEADING = /^\s*\[.*\]/gm;
const UNQUOTED_SETTING = /^[ \t]*\w+[ \t]*=[ \t]*[^\s"'].*/gm;

/** The sections of a profile file, by name, with keys in lower case. A file that does not exist has none. */
export function readIniSections(file: string): Map<string, Record<string, unknown>> {
  // The parser would take a dot in a host's name for nesting, and a # in a secret for a comment.
  const text = decodeText(readIfPresent(file), file)
    .replace(HEADING, (heading) => heading.trim().replaceAll('.', '\\.'))
    .replace(UNQUOTED_SETTING, (line) => line.replace(/(?<=\S)[#;]/g, '\\$&'));

  return new Map(
    Object.entries(parse(text))
      .filter(([, content]) => typeof content === 'object' && content !== null)
      .map(([name, content]) => [name.replaceAll('\\.', '.'), withLowerCaseKeys(content)]),
  );
}

function withLowerCaseKeys(content: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(content).map(([key, value]) => [key.toLowerCase(), value]),
  );
}

function readIfPresent(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return Buffer.alloc(0);

    throw new LakemapError('usage', `${file} cannot be read (${messageOf(error)}).`);
  }
}
