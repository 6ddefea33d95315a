import { completePass, type Pass } from '../../engine/checkpoint-loop.js';
import type { Step } from '../../engine/step.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { type Source, withCompanions } from '../../sources/source.js';
import { closeUnseen } from '../../store/versions.js';
import { inventoryOf, listRecords, putRecords } from '../inventory/store/records.js';
import type { CataloguedColumns } from './catalogued-columns.js';

const TABLES_PER_PAGE = 100;

/**
 * Stores the columns that DataHub has for each table's files, so that column edges end on fields
 * that exist. Files seldom hold partition keys, and they keep the capitals that Glue drops.
 */
export async function readStorageColumns(step: Step, catalogued: CataloguedColumns): Promise<void> {
  for (const source of step.job.config.sources.flatMap(withCompanions)) {
    if (!source.reads.storageLineage?.includeColumns) continue;

    await completePass(
      step,
      { name: 'storage columns', source: source.id },
      storagePass(step, source, catalogued),
    );
  }
}

function storagePass(
  step: Step,
  source: Source,
  catalogued: CataloguedColumns,
): Pass<InventoryRecord> {
  const search = { kind: 'tables', source: source.id, pageSize: TABLES_PER_PAGE } as const;

  return {
    isHousekeeping: true,

    async *read(after) {
      if (step.job.config.columnCatalog === undefined) return;

      for await (const { items, cursor } of listRecords(step.view, search, after)) {
        const stored = items
          .filter(({ content }) => content.storagePath !== null)
          .map(({ name, content }) => ({ ...content, name: name as TableName }));

        const { answers, notes } = await catalogued.askAboutFiles(stored, source);

        const records = stored.flatMap(({ name }, index): InventoryRecord[] => {
          const answer = answers[index];
          const record = { kind: 'storage_columns', name } as const;

          if (answer === 'unanswered') {
            return [{ ...record, content: [], isStandIn: true, isBlank: true }];
          }

          return answer ? [{ ...record, content: answer.map((column) => column.name) }] : [];
        });

        yield { items: records, cursor, notes };
      }
    },

    save: (transaction, records) => putRecords(transaction, source.id, records),
    finish: (transaction) => closeUnseen(transaction, inventoryOf(source.id, 'storage_columns')),
  };
}
