import { TextDecoder } from 'node:util';
import { codeOf, LakemapError } from '../model/errors.js';

const WITH_BYTE_ORDER_MARK = ['utf-8', 'utf-16le', 'utf-16be'];

/** The standard name for a label such as `cp1252`, or undefined if there is no such encoding. */
export function encodingNamed(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** A decoder that throws on bytes that do not fit. A byte-order mark outranks `encoding`. */
export function strictDecoder(start: Buffer, encoding: string): TextDecoder {
  const marked = WITH_BYTE_ORDER_MARK.find((name) =>
    new TextDecoder(name, { ignoreBOM: true }).decode(start.subarray(0, 3)).startsWith('\ufeff'),
  );

  return new TextDecoder(marked ?? encoding, { fatal: true });
}

export function isDecodingError(error: unknown): boolean {
  return codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA';
}

/** Why a file of an export was refused, to follow its name. */
export function describeWrongEncoding({ encoding }: TextDecoder): string {
  return `is not valid ${encoding.toUpperCase()}. Save it as UTF-8, or give its encoding, such as windows-1252, with \`encoding\` on the export or --encoding.`;
}

/** The text of a whole file. Only the files of an export have an `encoding` setting. */
export function decodeText(bytes: Buffer, fileName: string, encoding?: string): string {
  const decoder = strictDecoder(bytes, encoding ?? 'utf-8');

  try {
    // Unless it is streaming, Node 20 reads Windows-1252 as Latin-1, and so loses € and dashes.
    return decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
  } catch (error) {
    if (!isDecodingError(error)) throw error;

    throw encoding === undefined
      ? new LakemapError(
          'usage',
          `${fileName} is not valid ${decoder.encoding.toUpperCase()}. Save it as UTF-8.`,
        )
      : new LakemapError('invalid', `${fileName} ${describeWrongEncoding(decoder)}`);
  }
}
