import type { ColumnProfile, Profile } from '../../model/profiles.js';
import type { SinkRecord } from '../sink.js';
import { defined, WHOLE_TABLE } from './aspects.js';
import type { Aspect, EntityAspects } from './entity.js';

export interface Profiled {
  urn: string;
  /** No source dates its statistics, so they get the time of the run in which they changed. */
  time: number;
  partition?: string | undefined;
  /** Whether `fieldProfiles` is written where it is empty. The connectors differ. */
  listsNoFields?: boolean;
}

export function profileRecord(
  profile: Profile,
  { urn, time, partition, listsNoFields }: Profiled,
): SinkRecord<EntityAspects> {
  const partitionSpec = partition === undefined ? WHOLE_TABLE : { partition, type: 'PARTITION' };
  const fields = profile.columns.map(fieldProfile);

  const statistics = defined<unknown>({
    partitionSpec,
    rowCount: count(profile.row_count),
    columnCount: count(profile.column_count),
    fieldProfiles: fields.length > 0 || listsNoFields ? fields : undefined,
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
