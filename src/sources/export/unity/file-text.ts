import { createReadStream } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { codeOf, messageOf } from '../../../model/errors.js';
import { describeWrongEncoding, isDecodingError, strictDecoder } from '../../../text/encodings.js';
import { faultAt } from './faults.js';
import type { DataFile } from './folder.js';

/** Rows of metadata shrink some fifty times. A file that shrank far more could fill the disk. */
const MOST_EXPANSION = 500;
const ALWAYS_UNZIPPED_BYTES = 64 * 1024 * 1024;

/** DuckDB can unzip too, but with no limit, and the header must be found before it reads. */
export async function unzip(file: DataFile, target: string): Promise<string> {
  let bytesLeft = Math.max(ALWAYS_UNZIPPED_BYTES, file.size * MOST_EXPANSION);

  async function* unzipped(): AsyncGenerator<Buffer> {
    for await (const chunk of pipeline(createReadStream(file.path), createGunzip(), () => {})) {
      bytesLeft -= chunk.length;
      if (bytesLeft < 0) {
        throw faultAt(
          undefined,
          `it unzips to more than ${MOST_EXPANSION} times its size. If that is right, unzip it first.`,
        );
      }

      yield chunk;
    }
  }

  try {
    await writeFile(target, unzipped());
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;

    throw faultAt(undefined, `it is cut short or is not gzip (${messageOf(error)}).`);
  }

  return target;
}

/** Checks every byte. Gives the path of the text in UTF-8 with no mark, which is `target` if need be. */
export async function toUtf8(path: string, encoding: string, target: string): Promise<string> {
  const start = await readBytes(path, 0, 3);
  const decoder = strictDecoder(start, encoding);
  const isUtf8 = decoder.encoding === 'utf-8';
  const isReady = isUtf8 && String(start) !== '\ufeff';

  async function* decoded(): AsyncGenerator<string> {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes, { stream: true });

    yield decoder.decode();
  }

  try {
    if (isReady) for await (const _ of decoded());
    else await writeFile(target, decoded());
  } catch (error) {
    if (!isDecodingError(error)) throw error;

    const line = isUtf8 ? await findLine(path, (text) => text.includes('\ufffd')) : undefined;

    throw faultAt(line, `it ${describeWrongEncoding(decoder)}`);
  }

  return isReady ? path : target;
}

export function readBytes(path: string, start: number, length: number): Promise<Buffer> {
  return buffer(createReadStream(path, { start, end: start + length - 1 }));
}

export async function findLine(
  path: string,
  isWanted: (text: string) => boolean,
): Promise<number | undefined> {
  const file = await open(path);
  let line = 0;

  try {
    for await (const text of file.readLines()) {
      line += 1;
      if (isWanted(text)) return line;
    }

    return undefined;
  } finally {
    await file.close();
  }
}
