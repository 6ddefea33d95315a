import { completePass, type Pass } from '../../engine/checkpoint-loop.js';
import type { Step } from '../../engine/step.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { urnRulesOf } from '../../publish/datahub/config/urn-rules.js';
import { storageUrn } from '../../publish/datahub/glue/storage-urn.js';
import { type GlueConfig, withHalves } from '../../sources/source-config.js';
import { closeUnseen } from '../../store/versions.js';
import { inventoryOf, listRecords, putRecords } from '../inventory/store/records.js';
import type { CataloguedColumns } from './catalogued-columns.js';

const TABLES_PER_PAGE = 100;

/**
 * Notes the columns that DataHub has for the files of Glue's tables, so that column edges end on
 * fields that exist: files seldom hold partition keys, and keep the capitals that Glue drops.
 */
export async function readStorageColumns(step: Step, catalogued: CataloguedColumns): Promise<void> {
  for (const source of step.job.config.sources.flatMap(withHalves)) {
    if (source.type !== 'glue' || !source.reads.storageLineage?.includeColumns) continue;

    await completePass(
      step,
      { name: 'storage columns', source: source.id },
      storagePass(step, source, catalogued),
    );
  }
}

function storagePass(
  step: Step,
  source: GlueConfig,
  catalogued: CataloguedColumns,
): Pass<InventoryRecord> {
  const rules = urnRulesOf(source);
  const search = { kind: 'tables', source: source.id, pageSize: TABLES_PER_PAGE } as const;

  return {
    isHousekeeping: true,

    async *read(after) {
      if (step.job.config.datahub === undefined) return;

      for await (const { items, cursor } of listRecords(step.view, search, after)) {
        const stored = items.flatMap(({ name, content }) => {
          const urn = storageUrn({ ...content, name: name as TableName }, rules);

          return urn === undefined ? [] : { name, urn };
        });

        const { answers, notes } = await catalogued.askByUrn(stored.map(({ urn }) => urn));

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
