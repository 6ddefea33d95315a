import type { NamedPass } from '../../engine/checkpoint-loop.js';
import { getRun } from '../../engine/runs.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import { createFilter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { closeUnseen } from '../../store/versions.js';
import { DERIVED, inventoryOf, putRecords, readOwnRecords } from '../inventory/store/records.js';
import { readSummaries } from '../inventory/store/tables.js';
import { listDecisions, type StoredDecision } from './store.js';

/** Notes when each table with a decision went, since the run that saw it go is not kept for ever. */
export function goneTablesPass({ view, context }: Step): NamedPass<InventoryRecord<'gone_tables'>> {
  return {
    name: 'gone tables',
    isHousekeeping: true,

    async *read(after) {
      if (after !== undefined) return;

      const decisions = await listDecisions(view.db);
      const keys = decisions.map(({ key }) => key);

      const present = await readSummaries(view, keys);
      const earlier = await readOwnRecords(view, DERIVED.decisions, 'gone_tables', keys);
      const { startedAt } = await getRun(view);

      const inMap = new Set((await listSources(view)).map(({ id }) => id));
      const filters = new Map(
        context.config.sources.map(({ id, reads }) => [id, createFilter(reads.filters)]),
      );

      // A table that was only filtered out, or whose source was forgotten, has saved nothing.
      const wouldBeSeen = ({ sources, name }: StoredDecision): boolean =>
        sources.some((id) => inMap.has(id) && filters.has(id) && !filters.get(id)?.(name));

      const items = decisions
        .filter((each) => !present.has(each.key) && (earlier.has(each.key) || wouldBeSeen(each)))
        .map(
          ({ key, name }): InventoryRecord<'gone_tables'> => ({
            kind: 'gone_tables',
            name,
            content: earlier.get(key) ?? { at: startedAt },
          }),
        );

      yield { items, cursor: ['all'] };
    },

    save: (transaction, records) => putRecords(transaction, DERIVED.decisions, records),
    finish: (transaction) =>
      closeUnseen(transaction, inventoryOf(DERIVED.decisions, 'gone_tables')),
  };
}
