const CONTROL = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes control characters, so that other people's names and SQL cannot drive a terminal. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(CONTROL, (character) =>
      character === '\n' || character === '\t'
        ? character
        : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, (gap) => (/[\n\t]/.test(gap) ? ' ' : gap));
}
