import { hash } from 'node:crypto';

const LONGEST_NAME = 256;

/** The first three are the escapes that OpenMetadata's own connectors use. */
const ESCAPES: [RegExp, string][] = [
  [/::/g, '__reserved__colon__'],
  [/>/g, '__reserved__arrow__'],
  [/"/g, '__reserved__quote__'],
  [/[\n\r\u0085\u2028\u2029]/g, '__reserved__newline__'],
  [/\p{Surrogate}/gu, '\uFFFD'],
];

/** A name that every server accepts. A name that is cut short ends in a hash, to stay unique. */
export function entityName(written: string): string {
  const name = ESCAPES.reduce((text, [sign, word]) => text.replace(sign, word), written);
  if (name.length <= LONGEST_NAME) return name;

  const suffix = `_${md5(written).slice(0, 12)}`;

  return name.slice(0, LONGEST_NAME - suffix.length).replace(/\p{Surrogate}$/u, '') + suffix;
}

/** If the name had to be changed, the original becomes the display name. */
export function named(written: string): { name: string; displayName?: string } {
  const name = entityName(written);

  return name === written ? { name } : { name, displayName: written };
}

/** Quotes a name, as the server has it, for use in a fully qualified name (FQN). */
export function quoted(name: string): string {
  return /[."]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
}

/** Builds an FQN from names as the source has them. */
export function fqnOf(...names: string[]): string {
  return names.map((name) => quoted(entityName(name))).join('.');
}

export function md5(text: string): string {
  return hash('md5', text);
}
