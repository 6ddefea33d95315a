import type { NamedPass } from '../../../engine/checkpoint-loop.js';
import { groupBy } from '../../../model/collections.js';
import { type Observation, tableKeyOf } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { closeUnseen } from '../../../store/versions.js';
import { listRecords, type StoredRecord } from '../../inventory/store/records.js';
import { readTables } from '../../inventory/store/tables.js';
import { edgeOfLink, edgesOfJob } from '../declared.js';
import { putObservations, type Reporter } from '../store/observations.js';

// The edges of links and jobs are derived from the inventory, so they survive a failed read too.

type Declaration = Reporter & { observation: Observation };

export function linkEdgesPass(view: View): NamedPass<StoredRecord<'links'>> {
  return {
    name: 'link edges',
    isHousekeeping: true,
    read: (after) => listRecords(view, { kind: 'links' }, after),

    async save(transaction, page) {
      const links = page.filter(({ content }) => content.draws !== 'nothing');
      const keys = links.flatMap(({ key, content }) => [key, tableKeyOf(content.target) ?? key]);
      const tables = await readTables(transaction, keys);

      const declarations = links.map(({ key, name, content: link }) => ({
        source: link.reporter,
        origin: link.origin,
        observation: edgeOfLink(name, link, {
          own: tables.get(key)?.columns,
          target: tables.get(tableKeyOf(link.target) ?? '')?.columns ?? link.targetColumns,
        }),
      }));

      await declare(transaction, declarations);
    },

    async finish(transaction) {
      await closeUnseen(transaction, { table: 'observation', origin: 'resource_link' });
      await closeUnseen(transaction, { table: 'observation', origin: 'federation' });
    },
  };
}

export function jobEdgesPass(view: View): NamedPass<StoredRecord<'jobs'>> {
  return {
    name: 'job edges',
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
