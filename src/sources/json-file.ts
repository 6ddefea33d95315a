import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { LakemapError, messageOf } from '../model/errors.js';
import { decodeText } from './encodings.js';

/** A file that a vendor's CLI printed, as a shell or an editor may have saved it. */
export async function readJsonFile(path: string, label: string): Promise<unknown> {
  let text: string;

  try {
    const bytes = await readFile(path);

    text = decodeText(/\.gz$/i.test(path) ? gunzipSync(bytes) : bytes);
  } catch (error) {
    throw new LakemapError(
      'invalid',
      `${label} cannot be read (${messageOf(error)}). Save it again.`,
    );
  }

  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message quotes the text around the fault, which may be a password.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position ? `, at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    const fault = text.trim() === '' ? 'is empty' : `is not valid JSON, or is cut short${line}`;

    throw new LakemapError('invalid', `${label} ${fault}. Save it again, with --output json.`);
  }
}
