import { mapValues } from 'es-toolkit/map';
import type { NamedPass } from '../../../engine/checkpoint-loop.js';
import { nodeKey, type Observation, type ReportedEnd } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { readTablesAt } from '../../inventory/store/locations.js';
import { readRecords } from '../../inventory/store/records.js';
import { readSummaries } from '../../inventory/store/tables.js';
import { lookupsFor, resolveEnd, type TableLookup } from '../resolve-ends.js';
import { listObservations, type StoredObservation, setNodes } from '../store/observations.js';

/** Notes which table each path means, so that reports by path are found with those by name. */
export function pathPass(view: View): NamedPass<StoredObservation> {
  return {
    name: 'paths',
    isHousekeeping: true,
    read: (after) => listObservations(view, { byPath: true }, after),

    async save(transaction, page) {
      const lookup = await lookupFor(transaction, page);

      for (const { id, source, observation, nodes } of page) {
        const nodeOf = (end: ReportedEnd): string => nodeKey(resolveEnd(end, source, lookup).node);

        const from = observation.kind === 'edge' ? nodeOf(observation.source) : '';
        const to = nodeOf(observation.target);

        if (from !== nodes.from || to !== nodes.to) await setNodes(transaction, id, { from, to });
      }
    },
  };
}

/** Only what one page needs is looked up, so memory does not grow with the estate. */
export async function lookupFor(view: View, page: StoredObservation[]): Promise<TableLookup> {
  const endsOf = (observation: Observation): ReportedEnd[] =>
    observation.kind === 'edge' ? [observation.source, observation.target] : [observation.target];

  const { keys, locations } = lookupsFor(page.flatMap(({ observation }) => endsOf(observation)));

  const stored = await readTablesAt(view, locations);

  const sharing = [...stored.values()].filter((tables) => tables.length > 1).flat();
  const sharingKeys = sharing.map(({ key }) => key);
  const links = await readRecords(view, 'links', sharingKeys);

  const byLocation = mapValues(stored, (tables) =>
    tables.map((table) => ({ ...table, isLink: links.has(table.key) })),
  );

  return { byKey: await readSummaries(view, keys), byLocation };
}
