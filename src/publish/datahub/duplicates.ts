import { Dismissals } from '../../features/duplicates/dismissals.js';
import { listGroups } from '../../features/duplicates/store/groups.js';
import { onlyLooksAlike } from '../../model/duplicates.js';
import type { SourceView } from '../source-view.js';
import { recordOf } from './aspects.js';
import type { Aspect, Lister } from './entity.js';
import { definitionsOf, type PropertySet, valuesOf } from './structured-properties.js';

const DUPLICATES: PropertySet<'duplicate_group' | 'gold_standard' | 'duplicate_role'> = {
  namespace: 'lakemap',
  entityType: 'dataset',
  properties: {
    duplicate_group: {
      displayName: 'Duplicate Group',
      description: 'The number of the group of tables that look like this one.',
    },
    gold_standard: {
      displayName: 'Gold Standard',
      description: 'The table to use: its keeper if it is a copy, or else itself.',
    },
    duplicate_role: {
      displayName: 'Duplicate Role',
      description: 'Whether it is the table to keep, a copy of that, or only looks like it.',
      allowedValues: ['keep', 'copy', 'looks alike'],
    },
  },
};

export const listDuplicateDefinitions: Lister = async function* ({ source }) {
  if (source.datahub.publish_duplicates)
    yield { items: definitionsOf(DUPLICATES).map(recordOf), cursor: [''] };
};

/** The `structuredProperties` of each copy and each keeper, by key. A dismissed copy has none. */
export async function duplicateMarks({ source, view }: SourceView): Promise<Map<string, Aspect>> {
  const marks = new Map<string, Aspect>();
  if (!source.datahub.publish_duplicates) return marks;

  const dismissals = await Dismissals.load(view.db);

  for await (const groups of listGroups(view)) {
    for (const { group_id, copies } of groups) {
      const mark = (table: string, gold_standard: string, duplicate_role: string): void => {
        const values = { duplicate_group: String(group_id), gold_standard, duplicate_role };

        marks.set(table.toLowerCase(), valuesOf(DUPLICATES, values));
      };

      const open = copies.filter((copy) => dismissals.noteOnCopy(copy) === null);

      for (const { keeper } of open) mark(keeper, keeper, 'keep');
      for (const copy of open)
        mark(copy.table, copy.keeper, onlyLooksAlike(copy) ? 'looks alike' : 'copy');
    }
  }

  return marks;
}
