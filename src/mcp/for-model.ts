// Makes an answer fit for a model: small, and with the source's own text marked as such.

import { mapValues } from 'es-toolkit/object';
import { z } from 'zod';
import type { Paged } from '../model/paging.js';
import { formatCount } from '../text/phrases.js';

export const Cuts = z.object({
  next_offset: z.int().nullable().describe('Where the next page starts. Null on the last.'),
  shortened: z.array(z.string()).describe('The inner lists and texts that are not whole.'),
});

type Cuts = z.infer<typeof Cuts>;

/** About 10,000 tokens. */
const MOST_CHARACTERS = 40_000;
const MOST_ENTRIES = 20;
const CHARACTERS_PER_ENTRY = 200;

/** The fields that hold or quote text which anyone who can alter a table may have written. */
const SOURCE_TEXT = new Set([
  ...['comment', 'description', 'sql', 'view_definition', 'expr', 'properties', 'value', 'tag'],
  ...['detail', 'why', 'message'],
]);

/** Gives fewer items if they take most of the room, and otherwise shorter inner lists and texts. */
export function forModel<Answer extends Paged<unknown>>(answer: Answer): Answer & Cuts {
  let [count, mostEntries] = [answer.items.length, MOST_ENTRIES];

  for (;;) {
    const result = cutDown(answer, count, mostEntries);
    if (mostEntries === 1 || sizeOf(result) <= MOST_CHARACTERS) return result;

    if (count > 1 && sizeOf(result.items) > MOST_CHARACTERS / 2) count = Math.ceil(count / 2);
    else mostEntries = Math.ceil(mostEntries / 2);
  }
}

function sizeOf(value: object): number {
  return JSON.stringify(value).length;
}

function cutDown<Answer extends Paged<unknown>>(
  { items, ...rest }: Answer,
  count: number,
  mostEntries: number,
): Answer & Cuts {
  const shortened: string[] = [];

  const firstOf = <Whole extends string | unknown[]>(
    whole: Whole,
    most: number,
    path: string,
  ): Whole => {
    if (whole.length > most)
      shortened.push(`${path}: the first ${formatCount(most)} of ${formatCount(whole.length)}`);

    return whole.slice(0, most) as Whole;
  };

  const visit = (value: unknown, path: string, isSourceText: boolean): unknown => {
    if (typeof value === 'string') {
      const text = firstOf(value, mostEntries * CHARACTERS_PER_ENTRY, path).toWellFormed();

      return isSourceText && text !== '' ? markedAsSourceText(text) : text;
    }

    if (Array.isArray(value))
      return firstOf(value, mostEntries, path).map((entry, index) =>
        visit(entry, `${path}[${index}]`, isSourceText),
      );

    if (typeof value !== 'object' || value === null) return value;

    return mapValues(value as Record<string, unknown>, (field, key) =>
      visit(field, path ? `${path}.${key}` : key, isSourceText || SOURCE_TEXT.has(key)),
    );
  };

  const end = rest.offset + count;

  return {
    ...(visit(rest, '', false) as Answer),
    items: items.slice(0, count).map((item, index) => visit(item, `items[${index}]`, false)),
    next_offset: end < rest.total ? end : null,
    shortened,
  };
}

/** The text cannot close its own mark. */
function markedAsSourceText(text: string): string {
  return `<source_text>${text.replace(/<(?=\s*\/?\s*source_text)/gi, '&lt;')}</source_text>`;
}
