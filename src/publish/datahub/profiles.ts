import type { Table } from '../../model/inventory.js';
import { keyOf, type TableName } from '../../model/names.js';
import type { ColumnProfile, Profile } from '../../model/profiles.js';
import type { SinkRecord } from '../sink.js';
import { defined, WHOLE_TABLE } from './aspects.js';
import type { Aspect, EntityAspects, Lister } from './entity.js';
import { findDatasets } from './glue/datasets.js';
import { shownColumns } from './glue/fields.js';
import { rulesOf, tableUrn } from './naming.js';
import { pythonText } from './python-text.js';

interface Profiled {
  urn: string;
  /** No source dates its statistics, so they get the time of the run in which they changed. */
  time: number;
  partition?: string | undefined;
  /** Whether `fieldProfiles` is written where it is empty. DataHub's Unity connector writes it, and its Glue connector does not. */
  writesEmptyFieldProfiles?: boolean;
}

export const listUnityProfiles: Lister = async function* (sourceView, after) {
  const rules = rulesOf(sourceView);
  const time = sourceView.run.startedAt;

  for await (const { items, cursor } of sourceView.list('profiles', after)) {
    const records = items.map(({ name, content }) => {
      const urn = tableUrn({ name: name as TableName }, rules);

      return profileRecord(content, { urn, time, writesEmptyFieldProfiles: true });
    });

    yield { items: records, cursor };
  }
};

export const listGlueProfiles: Lister = async function* (sourceView, after) {
  for await (const { items, cursor } of sourceView.list('profiles', after)) {
    const keys = items.map(({ name }) => keyOf(name));
    const datasets = new Map(
      (await findDatasets(sourceView, keys)).map((each) => [each.key, each]),
    );

    const records = items.flatMap(({ name, content }) => {
      const dataset = datasets.get(keyOf(name));
      if (dataset === undefined) return [];

      const partition = content.partition ? partitionText(dataset, content.partition) : undefined;

      return profileRecord(content, {
        urn: dataset.urn,
        time: sourceView.run.startedAt,
        partition,
      });
    });

    yield { items: records, cursor };
  }
};

function partitionText(table: Table, values: Record<string, string>): string {
  const positions = new Map(shownColumns(table)?.map((each) => [each.name, each.partitionIndex]));
  const positionOf = ([column]: [string, string]): number => positions.get(column) ?? 0;

  return pythonText(new Map(Object.entries(values).sort((a, b) => positionOf(a) - positionOf(b))));
}

function profileRecord(
  profile: Profile,
  { urn, time, partition, writesEmptyFieldProfiles }: Profiled,
): SinkRecord<EntityAspects> {
  const partitionSpec = partition === undefined ? WHOLE_TABLE : { partition, type: 'PARTITION' };
  const fields = profile.columns.map(fieldProfile);

  const statistics = defined<unknown>({
    partitionSpec,
    rowCount: count(profile.row_count),
    columnCount: count(profile.column_count),
    fieldProfiles: fields.length > 0 || writesEmptyFieldProfiles ? fields : undefined,
    sizeInBytes: count(profile.size_in_bytes),
  });

  const event = { aspectName: 'datasetProfile', aspect: { timestampMillis: time, ...statistics } };

  return {
    key: `${urn} profile of ${partitionSpec.partition}`,
    body: { urn, type: 'dataset', aspects: {}, events: [event], isOwned: false },
    essence: statistics,
  };
}

function fieldProfile(column: ColumnProfile): Aspect {
  const { name, min, max, mean, median, stdev } = column;

  return defined<unknown>({
    fieldPath: name,
    uniqueCount: count(column.unique_count),
    uniqueProportion: column.unique_proportion,
    nullCount: count(column.null_count),
    nullProportion: column.null_proportion,
    min,
    max,
    mean,
    median,
    stdev,
  });
}

/** An estimate can be a fraction or absurdly large, and DataHub takes only a long. */
function count(value: number | undefined): number | undefined {
  return value !== undefined && value < 2 ** 63 ? Math.trunc(value) : undefined;
}
