import { Dismissals } from '../../features/duplicates/dismissals.js';
import { listGroups } from '../../features/duplicates/store/groups.js';
import { isHiddenByDefault } from '../../model/duplicates.js';
import type { SourceView } from '../source-view.js';
import { recordOf } from './aspects.js';
import type { Aspect, Lister } from './entity.js';
import { definitionsOf, type PropertySet, valuesOf } from './structured-properties.js';

const DUPLICATES: PropertySet<'duplicate_group' | 'gold_standard'> = {
  namespace: 'lakemap',
  entityType: 'dataset',
  properties: {
    duplicate_group: {
      displayName: 'Duplicate Group',
      description: 'The number of the group of tables that hold the same data as this one.',
    },
    gold_standard: {
      displayName: 'Gold Standard',
      description: 'The table to use, of those in its duplicate group.',
    },
  },
};

export const listDuplicateDefinitions: Lister = async function* ({ source }) {
  if (source.datahub.publish_duplicates)
    yield { items: definitionsOf(DUPLICATES).map(recordOf), cursor: [''] };
};

/** The `structuredProperties` of each duplicate, by key. Groups that are dismissed or alike by design have none. */
export async function duplicateMarks({ source, view }: SourceView): Promise<Map<string, Aspect>> {
  const marks = new Map<string, Aspect>();
  if (!source.datahub.publish_duplicates) return marks;

  const dismissals = await Dismissals.load(view.db);

  for await (const groups of listGroups(view)) {
    for (const group of groups) {
      const { group_id, gold_standard, tables } = group;
      if (isHiddenByDefault(group) || dismissals.noteOn(tables)) continue;

      const mark = valuesOf(DUPLICATES, { duplicate_group: String(group_id), gold_standard });

      for (const table of tables) marks.set(table.toLowerCase(), mark);
    }
  }

  return marks;
}
