import { completePass } from '../../engine/checkpoint-loop.js';
import type { Step } from '../../engine/step.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { Source } from '../../sources/source.js';
import { closeUnseen } from '../../store/versions.js';
import { inventoryOf, putRecords } from '../inventory/store/put-records.js';
import { listOwnTables } from '../inventory/store/records.js';
import type { CataloguedColumns } from './catalogued-columns.js';

const TABLES_PER_PAGE = 100;

/**
 * Stores the columns that DataHub has for each table's files, so that column edges end on fields
 * that exist. Files seldom hold partition keys, and they keep the capitals that Glue drops.
 */
export function readStorageColumns(
  step: Step,
  source: Source,
  catalogued: CataloguedColumns,
): Promise<void> {
  const search = { source: source.id, pageSize: TABLES_PER_PAGE };

  return completePass<InventoryRecord>(step, {
    name: 'storage columns',
    source: source.id,
    isHousekeeping: true,

    async *read(after) {
      if (step.context.config.columnCatalog === undefined) return;

      for await (const { items, cursor } of listOwnTables(step.view, search, after)) {
        const stored = items.filter(({ storagePath }) => storagePath !== null);
        const { answers, notes } = await catalogued.askAboutFiles(stored, source);

        const records = [...answers].flatMap(([{ name }, answer]): InventoryRecord[] => {
          const record = { kind: 'storage_columns', name } as const;

          if (answer === 'unanswered') {
            return [{ ...record, content: [], isIncomplete: true, isBlank: true }];
          }

          return answer ? [{ ...record, content: answer.map((column) => column.name) }] : [];
        });

        yield { items: records, cursor, notes };
      }
    },

    save: (transaction, records) => putRecords(transaction, source.id, records),
    finish: (transaction) => closeUnseen(transaction, inventoryOf(source.id, 'storage_columns')),
  });
}
