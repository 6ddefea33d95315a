import { isConstraint } from '../statements/create.js';
import { splitAt, type Term, TermReader, toText } from '../terms.js';
import type { ColumnDefinition } from './ddl.js';

const AFTER_TYPE = new Set(
  `NOT NULL COMMENT DEFAULT GENERATED CONSTRAINT PRIMARY FOREIGN REFERENCES UNIQUE CHECK MASK COLLATE
  FIRST AFTER USING CASCADE RESTRICT`.split(/\s+/),
);

export function readColumnDefinitions(list: Term[]): ColumnDefinition[] {
  return splitAt(',', list)
    .filter((entry) => entry.length > 0 && !isConstraint(entry))
    .map((entry) => {
      const reader = new TermReader(entry);

      return { name: reader.name().join('.'), type: readType(reader) };
    });
}

/** Reads a type, and leaves out the comments on a struct's fields. Null if none comes next. */
export function readType(reader: TermReader): string | null {
  const terms: Term[] = [];
  let depth = 0;

  for (let term = reader.peek(); term; term = reader.peek()) {
    if (depth === 0 && AFTER_TYPE.has(term.key)) break;
    if (term.key === '<') depth += 1;
    if (term.key === '>') depth -= 1;

    if (term.kind !== 'string') terms.push(term);
    else if (terms.at(-1)?.key === 'COMMENT') terms.pop();

    reader.at += 1;
  }

  return toText(terms).trim().toLowerCase() || null;
}
