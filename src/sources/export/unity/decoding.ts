import { isUtf8 } from 'node:buffer';
import { createReadStream, createWriteStream } from 'node:fs';
import { type Duplex, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import iconv from 'iconv-lite';
import { codeOf, LakemapError, messageOf } from '../../../model/errors.js';
import { encodingFromStart, LEGACY_ENCODING } from '../../../text/encodings.js';
import type { DataFile } from './folder.js';

/** Rows of metadata shrink some fifty times. A file that shrank far more could fill the disk. */
const MOST_EXPANSION = 500;
const ALWAYS_UNZIPPED_BYTES = 64 * 1024 * 1024;

/** Gives the path of a file's content, unzipped and in UTF-8: its own, where that needs no work. */
export async function decode(file: DataFile, scratchPrefix: string): Promise<string> {
  const unzipped = file.isGzipped ? await unzip(file, `${scratchPrefix}.unzipped`) : file.path;
  if (file.format === 'parquet') return unzipped;

  const encoding = await detectEncoding(unzipped, file.format === 'json');
  if (encoding === undefined) return unzipped;

  const converters = [iconv.decodeStream(encoding), iconv.encodeStream('utf-8')] as Duplex[];

  return convert(unzipped, `${scratchPrefix}.utf8`, converters);
}

async function unzip(file: DataFile, target: string): Promise<string> {
  const mostBytes = Math.max(ALWAYS_UNZIPPED_BYTES, file.size * MOST_EXPANSION);

  try {
    return await convert(file.path, target, [createGunzip(), limitTo(mostBytes)]);
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;

    throw new LakemapError('invalid', `it is cut short or is not gzip (${messageOf(error)}).`);
  }
}

function limitTo(mostBytes: number): Duplex {
  let total = 0;

  return new Transform({
    transform(bytes: Buffer, _encoding, done) {
      total += bytes.length;
      if (total <= mostBytes) return done(null, bytes);

      done(
        new LakemapError(
          'invalid',
          `it unzips to more than ${MOST_EXPANSION} times its size. If that is right, unzip it first.`,
        ),
      );
    },
  });
}

async function convert(source: string, target: string, stages: Duplex[]): Promise<string> {
  await pipeline([createReadStream(source), ...stages, createWriteStream(target)]);

  return target;
}

/** Undefined for a file that can be read as it is. */
async function detectEncoding(path: string, refusesMark: boolean): Promise<string | undefined> {
  const stream: AsyncIterable<Buffer> = createReadStream(path, { highWaterMark: 1 << 20 });
  const validator = new TextDecoder('utf-8', { fatal: true });
  let isFirst = true;
  let mayBeMidCharacter = false;

  try {
    for await (const bytes of stream) {
      const marked = isFirst ? encodingFromStart(bytes) : undefined;
      if (marked !== undefined && (marked !== 'utf-8' || refusesMark)) return marked;

      // Far quicker than decoding, but false also where a character is cut in two.
      const isWhole = isUtf8(bytes);
      if (mayBeMidCharacter || !isWhole) validator.decode(bytes, { stream: true });

      mayBeMidCharacter = !isWhole;
      isFirst = false;
    }

    validator.decode();
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;

    return LEGACY_ENCODING;
  }

  return undefined;
}
