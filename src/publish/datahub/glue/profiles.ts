import type { Table } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import type { Profile } from '../../../model/profiles.js';
import type { SinkRecord } from '../../sink.js';
import type { EntityAspects } from '../entity.js';
import { profileRecord } from '../profiles.js';
import { pythonText } from '../python-text.js';
import { findDatasets, type GlueDataset } from './datasets.js';
import { shownColumns } from './fields.js';
import { glueListing } from './glue-listing.js';

export const profiles = glueListing('profiles', async function* (estate, after) {
  for await (const { items, cursor } of estate.list('profiles', after)) {
    const found = await findDatasets(
      estate,
      items.map(({ name }) => keyOf(name)),
    );
    const datasets = new Map(found.map((dataset) => [dataset.key, dataset]));

    const records = items.flatMap(({ name, content }) => {
      const dataset = datasets.get(keyOf(name));

      return dataset ? toRecord(dataset, content, estate.run.startedAt) : [];
    });

    yield { items: records, cursor };
  }
});

function toRecord(dataset: GlueDataset, profile: Profile, time: number): SinkRecord<EntityAspects> {
  const partition = profile.partition ? partitionText(dataset, profile.partition) : undefined;

  return profileRecord(profile, { urn: dataset.urn, time, partition });
}

function partitionText(table: Table, values: Record<string, string>): string {
  const positions = new Map(
    shownColumns(table)?.map(({ name, partitionIndex }) => [name, partitionIndex]),
  );
  const positionOf = (key: string): number => positions.get(key) ?? 0;

  return pythonText(
    new Map(Object.entries(values).sort(([a], [b]) => positionOf(a) - positionOf(b))),
  );
}
