import type { NamedPass } from '../../engine/checkpoint-loop.js';
import { before, getRun, type Run } from '../../engine/runs.js';
import { listScopes } from '../../engine/scopes.js';
import type { Step } from '../../engine/step.js';
import { groupBy, largest } from '../../model/collections.js';
import { createFilter } from '../../model/filters.js';
import type { DecisionOutcome, InventoryRecord } from '../../model/inventory.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import { UseReader } from '../consumers/use-reader.js';
import { inventoryOf, putRecords } from '../inventory/store/put-records.js';
import { DERIVED, readOwnRecords } from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import { columnsDigest, listDecisions, type StoredDecision } from './store.js';

type Outcome = InventoryRecord<'decision_outcomes'>;

/**
 * Notes which tables with a decision have gone, or have been used since. Neither the run that saw a
 * table go nor the record of a read is kept for ever. `tables` is every table of the map.
 */
export function outcomesPass(
  step: Step,
  tables: { key: string; createdAt: number | null }[],
): NamedPass<Outcome> {
  const { view } = step;

  return {
    name: 'outcomes of decisions',
    isHousekeeping: true,

    async *read(after) {
      const decisions = await listDecisions(view.db);
      if (after !== undefined || decisions.length === 0) return;

      const run = await getRun(view);
      const wasLookedFor = await lookedForBy(run, step);
      const byCreation = groupBy(tables, ({ createdAt }) => createdAt);
      const items: Outcome[] = [];

      for (const batch of batchesOf(decisions)) {
        const keys = batch.map(({ key }) => key);

        const present = await readTables(view, keys);
        const earlier = await readOwnRecords(view, DERIVED.decisions, 'decision_outcomes', keys);
        const useOf = await new UseReader(view).read(keys);

        for (const decision of batch) {
          const { key, name, at, createdAt } = decision;
          const known = earlier.get(key);
          const times = [known?.usedAt ?? null, useOf(key).lastRead, useOf(key).lastWrite];

          // The first use that is noticed stands, so that a table in daily use changes nothing.
          const usedAt = (known?.usedAt ?? 0) > at ? known?.usedAt : largest(times);
          const content: DecisionOutcome = usedAt && usedAt > at ? { usedAt } : {};

          if (!present.has(key) && known?.gone) content.gone = known.gone;
          else if (!present.has(key) && wasLookedFor(decision)) {
            const twins = (byCreation.get(createdAt) ?? []).map((table) => table.key);
            const isRenamed = createdAt !== null && (await isNewAmong(view, twins, decision));

            content.gone = { at: run.startedAt, isRenamed };
          }

          if (content.usedAt || content.gone)
            items.push({ kind: 'decision_outcomes', name, content });
        }

        await step.yieldIfDue();
      }

      yield { items, cursor: ['all'] };
    },

    save: (transaction, records) => putRecords(transaction, DERIVED.decisions, records),
    finish: (transaction) =>
      closeUnseen(transaction, inventoryOf(DERIVED.decisions, 'decision_outcomes')),
  };
}

/** A table is not gone if it was only filtered out, or if this run did not read the place where it was. */
async function lookedForBy(
  { plan }: Run,
  { view, context }: Step,
): Promise<(decision: StoredDecision) => boolean> {
  const sources = context.config.sources.filter(({ id }) => plan.sources.includes(id));
  const filters = new Map(sources.map(({ id, reads }) => [id, createFilter(reads.filters)]));

  const unread = (await listScopes(view)).filter(
    ({ feature, state }) => feature === 'tables' && state !== 'read',
  );

  return ({ sources, name }) =>
    !plan.onlyMissed &&
    sources.some(
      (id) =>
        filters.has(id) &&
        !filters.get(id)?.(name) &&
        !unread.some(
          ({ source, catalog }) => source === id && (catalog ?? name.catalog) === name.catalog,
        ),
    );
}

/** Whether one of these tables has the decided table's columns, and was not there before this run. */
async function isNewAmong(
  view: View,
  keys: string[],
  { columns }: StoredDecision,
): Promise<boolean> {
  const earlier = await readTables(before(view), keys);
  const added = await readTables(
    view,
    keys.filter((key) => !earlier.has(key)),
  );

  return [...added.values()].some((table) => columnsDigest(table) === columns);
}
