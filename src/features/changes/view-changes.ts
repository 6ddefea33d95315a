import { z } from 'zod';
import { fullName } from '../../model/names.js';
import { maskLiterals } from '../../sql/mask.js';
import type { View } from '../../store/schema.js';
import { readRecords } from '../inventory/store/records.js';
import { type RunPair, sideBySide } from './run-pair.js';
import { excerptsOf, SqlExcerpts } from './sql-excerpts.js';
import { touchedRecords } from './store.js';

export const ViewChange = z.object({
  full_name: z.string(),
  from: z.string().nullable().describe('Null if the text is not stored.'),
  to: z.string().nullable(),
  excerpts: SqlExcerpts.nullable(),
});

export type ViewChange = z.infer<typeof ViewChange>;

interface ViewText {
  name: string;
  text: string | null;
  /** A digest of the text, which is known also where the text is not stored. */
  textId: string | undefined;
}

/** Views and metric views whose definitions have changed. */
export async function diffViews(runs: RunPair): Promise<ViewChange[]> {
  const keys = await touchedRecords(runs, 'views', 'metric_views', 'definitions');
  const views: ViewChange[] = [];

  for await (const [earlier, later] of sideBySide(runs, keys, readViewTexts)) {
    const change = earlier && later && changeOf(earlier, later);

    if (change) views.push(change);
  }

  return views;
}

function changeOf(earlier: ViewText, later: ViewText): ViewChange | undefined {
  const [from, to] = [earlier.text, later.text];
  const change = { full_name: later.name, from, to, excerpts: null };

  if (from === null && to === null)
    return earlier.textId && later.textId && earlier.textId !== later.textId ? change : undefined;

  // A text that was hidden in one run, or masked in one run only, is not known to have changed.
  if (from === null || to === null || maskLiterals(from) === to || maskLiterals(to) === from)
    return undefined;

  const excerpts = excerptsOf(from, to);

  return excerpts && { ...change, excerpts };
}

async function readViewTexts(view: View, keys: string[]): Promise<Map<string, ViewText>> {
  const plain = await readRecords(view, 'views', keys);
  const metric = await readRecords(view, 'metric_views', keys);
  const parsed = await readRecords(view, 'definitions', keys);

  return new Map(
    keys.flatMap((key) => {
      const [[own], [ofMetrics], [definition]] = [
        plain.get(key) ?? [],
        metric.get(key) ?? [],
        parsed.get(key) ?? [],
      ];
      const name = (own ?? ofMetrics ?? definition)?.name;
      const text = own?.content.definition ?? ofMetrics?.content.yaml ?? null;

      return name
        ? [[key, { name: fullName(name), text, textId: definition?.content.textId }]]
        : [];
    }),
  );
}
