import type { Pass } from '../../../engine/checkpoint-loop.js';
import { groupBy } from '../../../model/collections.js';
import type { EdgeOrigin, Observation } from '../../../model/lineage.js';
import { keyOf, type TableName } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { closeUnseen } from '../../../store/versions.js';
import { listRecords, type StoredRecord } from '../../inventory/store/records.js';
import { readTables } from '../../inventory/store/tables.js';
import { edgeOfLink, edgesOfJob } from '../declared.js';
import { putObservations } from '../store/observations.js';

// The edges of links and jobs are derived from the inventory, so they survive a failed read too.

interface Declaration {
  source: string;
  origin: EdgeOrigin;
  observation: Observation;
}

export function linkEdgesPass(view: View): Pass<StoredRecord<'links'>> {
  return {
    isHousekeeping: true,
    read: (after) => listRecords(view, { kind: 'links' }, after),

    async save(transaction, page) {
      const links = page.filter(({ content }) => content.draws !== 'nothing');
      const targetKey = ({ content: { target } }: StoredRecord<'links'>): string =>
        'table' in target ? keyOf(target.table) : '';

      const tables = await readTables(transaction, [
        ...new Set(links.flatMap((link) => [link.key, targetKey(link)])),
      ]);

      await declare(
        transaction,
        links.map((link) => ({
          source: link.content.reporter,
          origin: link.content.origin,
          observation: edgeOfLink(link.name as TableName, link.content, {
            own: tables.get(link.key)?.columns,
            target: tables.get(targetKey(link))?.columns ?? link.content.targetColumns,
          }),
        })),
      );
    },

    async finish(transaction) {
      await closeUnseen(transaction, { table: 'observation', origin: 'resource_link' });
      await closeUnseen(transaction, { table: 'observation', origin: 'federation' });
    },
  };
}

export function jobEdgesPass(view: View): Pass<StoredRecord<'jobs'>> {
  return {
    isHousekeeping: true,
    read: (after) => listRecords(view, { kind: 'jobs' }, after),

    save: (transaction, jobs) =>
      declare(
        transaction,
        jobs.flatMap(({ source, content }) =>
          edgesOfJob(content).map((observation) => ({ source, origin: 'job', observation })),
        ),
      ),

    finish: (transaction) => closeUnseen(transaction, { table: 'observation', origin: 'job' }),
  };
}

async function declare(view: View, declarations: Declaration[]): Promise<void> {
  for (const alike of groupBy(declarations, ({ source, origin }) => origin + source).values()) {
    const [first] = alike;
    const observations = alike.map(({ observation }) => observation);

    if (first)
      await putObservations(view, { source: first.source, origin: first.origin }, observations);
  }
}
