import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** What Excel writes on Western systems, and the only likely reason for bytes that are not UTF-8. */
export const LEGACY_ENCODING = 'windows-1252';

export function decodeText(bytes: Buffer): string {
  return iconv.decode(
    bytes,
    encodingFromStart(bytes) ?? (isUtf8(bytes) ? 'utf-8' : LEGACY_ENCODING),
  );
}

/** Every file starts with an ASCII character, so UTF-16 shows by its zero byte even with no mark. */
export function encodingFromStart([first, second, third]: Buffer): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';

  return undefined;
}
