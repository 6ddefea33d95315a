// Each piece of evidence is a clause, so that several can be joined into one sentence.

import { lowerFirst } from 'es-toolkit/string';
import { isNamed } from '../../../model/consumers.js';
import type { Evidence, RedundantCopy } from '../../../model/duplicates.js';
import { dateInWords } from '../../../model/time.js';
import { formatBytes } from '../../../text/phrases.js';
import type { TableFacts } from '../table-facts.js';
import type { Making } from '../table-history.js';
import type { NameHint } from './name-hints.js';

export const UNWRITTEN: Evidence = { kind: 'unwritten', message: 'Never written since.' };

/** One sentence for the evidence, and one for each hold. */
export function explainCopy({
  evidence,
  holds,
}: Pick<RedundantCopy, 'evidence' | 'holds'>): string {
  const clauses = evidence.map(({ message }, index) =>
    (index === 0 ? message : lowerFirst(message)).slice(0, -1),
  );
  const last = clauses.length > 1 ? `and ${clauses.pop()}` : [];

  return [`${clauses.concat(last).join(', ')}.`, ...holds.map(({ message }) => message)].join(' ');
}

export function looksLike({ fullName }: TableFacts): Evidence {
  return {
    kind: 'alike',
    message: `Similar to ${fullName}, but with no evidence of the same rows.`,
  };
}

export function copiedFrom(source: TableFacts, origin: Making): Evidence {
  const route = origin.source === source.key ? '' : ` through ${origin.source}`;
  const from = `from ${source.fullName}${route}${makerOf(origin)}${on(origin.at)}.`;

  if (origin.kind === 'clone')
    return { kind: 'clone', message: `${origin.isShallow ? 'Shallow-cloned' : 'Cloned'} ${from}` };

  return origin.isFiltered
    ? { kind: 'subset', message: `Copied in part ${from}` }
    : { kind: 'projection', message: `Copied ${from}` };
}

export function refreshedFrom({ fullName }: TableFacts): Evidence {
  return { kind: 'projection', message: `Written from ${fullName} alone, with its columns.` };
}

export function replacedBy({ fullName }: TableFacts, { at }: Making): Evidence {
  return {
    kind: 'replaced',
    message: `Replaced by ${fullName} after being copied into it${on(at)}.`,
  };
}

export function hasColumnsOf({ createdAt }: TableFacts, { fullName }: TableFacts): Evidence {
  return { kind: 'columns', message: `Made${on(createdAt)} with the columns of ${fullName}.` };
}

export function namedAsCopy({ word, isInPlace }: NameHint): Evidence {
  const message = isInPlace ? `Kept in a place for copies ("${word}").` : `Marked "${word}".`;

  return { kind: 'name', message };
}

export function agreesInSize(copy: TableFacts, keeper: TableFacts): Evidence {
  const sizes = [copy, keeper].map(({ bytes }) => formatBytes(bytes ?? 0));

  return { kind: 'size', message: `Of about its size (${sizes.join(' against ')}).` };
}

function makerOf({ by, user }: Making): string {
  if (!isNamed(by) || by.kind === 'user') return user ? ` by ${user}` : '';

  return ` by ${/^[aeiou]/.test(by.kind) ? 'an' : 'a'} ${by.kind.replace('_', ' ')}`;
}

function on(time: number | null): string {
  return time === null ? '' : ` on ${dateInWords(time)}`;
}
