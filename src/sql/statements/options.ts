import { findKeyword, splitAt, type Term } from '../terms.js';
import { unquoted } from '../tokens.js';

/** The value of `path` in an OPTIONS clause. */
export function pathOption(terms: Term[]): Term | undefined {
  const options = terms[findKeyword(terms, ['OPTIONS']) + 1];

  return splitAt(',', options?.kind === 'group' ? options.terms : [])
    .find(([key]) => key && key.kind !== 'group' && unquoted(key).toLowerCase() === 'path')
    ?.at(-1);
}
