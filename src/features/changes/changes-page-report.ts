import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { type PageRequest, paged, pageOf } from '../../model/paging.js';
import { ChangeKind, ChangeRow, changeRows, diffCaveats } from './change-rows.js';
import type { DiffReport } from './diff-report.js';

/** How many changes of each kind a run made, and one page of one kind. */
export const ChangesPage = paged(ChangeRow).extend({
  from: z.int(),
  to: z.int(),
  kind: ChangeKind.nullable().describe('Of the items. By default, the first that has any.'),
  totals: z.array(
    z.object({ kind: ChangeKind, added: z.int(), removed: z.int(), changed: z.int() }),
  ),
  caveats: z.array(z.string()),
});

export type ChangesPage = z.infer<typeof ChangesPage>;

export type ChangesByKind = Pick<ChangesPage, 'from' | 'to' | 'totals' | 'caveats'> & {
  rows: Map<ChangeKind, ChangeRow[]>;
};

export function byKind(diff: DiffReport): ChangesByKind {
  const rows = groupBy(changeRows(diff), ({ kind }) => kind);

  const totals = [...rows].map(([kind, alike]) => {
    const count = (change: ChangeRow['change']): number =>
      alike.filter((row) => row.change === change).length;

    return { kind, added: count('added'), removed: count('removed'), changed: count('changed') };
  });

  return { from: diff.from, to: diff.to, totals, caveats: diffCaveats(diff), rows };
}

export function reportChangesPage(
  { rows, ...summary }: ChangesByKind,
  query: PageRequest & { kind?: ChangeKind | undefined; q?: string | undefined },
): ChangesPage {
  const kind = query.kind ?? summary.totals[0]?.kind ?? null;
  const text = query.q?.toLowerCase() ?? '';

  const matching = ((kind && rows.get(kind)) ?? []).filter(
    ({ change, name, detail }) =>
      text === '' || `${change} ${name} ${detail}`.toLowerCase().includes(text),
  );

  return { ...summary, kind, ...pageOf(matching, query) };
}
