import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { LakemapError, messageOf } from '../model/errors.js';
import { decodeText } from '../text/encodings.js';
import type { Invocation } from './invocation.js';

/** The text of a file, or of stdin for `-`. */
export async function readSqlFile({ io }: Invocation, file = '-'): Promise<string> {
  const { stdin } = io;

  if (file === '-' && (stdin === undefined || stdin.isTTY)) {
    throw new LakemapError('usage', 'Name a file of SQL, or pipe some in.');
  }

  const bytes = await buffer(file === '-' && stdin ? stdin : createReadStream(file)).catch(
    (cause) => {
      throw new LakemapError('usage', `Cannot read ${file} (${messageOf(cause)}). Check the path.`);
    },
  );

  return decodeText(bytes, file === '-' ? 'The input' : file);
}
