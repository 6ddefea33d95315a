import { mapValues, pickBy } from 'es-toolkit/object';
import type { InventoryRecord, Properties } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { countedWarning } from '../../model/notes.js';
import { compileAllowDeny } from '../../model/patterns.js';
import {
  COLUMN_COUNTS,
  COLUMN_VALUES,
  type ColumnProfile,
  isMeasured,
  type Profile,
  type Statistic,
} from '../../model/profiles.js';
import type { AwsDetails } from './aws/aws-details.js';
import { isCurrent } from './columns.js';
import type { ProfilingSettings } from './config/reads.js';
import { followPages } from './listings.js';
import type { TableReader } from './per-table.js';
import { type PartitionReply, partitionReply, type TableReply } from './replies.js';

type HasStatistics = Pick<PartitionReply, 'Parameters' | 'StorageDescriptor'>;

const PARTITIONS_GONE = countedWarning(
  'partitions_unread',
  1,
  'table',
  'listed but not found by glue:GetPartitions, and so with no profiles of partitions.',
);

/** Reads a table's own profile, and with `details` the profiles of its partitions. */
export function profileReader(settings: ProfilingSettings, details?: AwsDetails): TableReader {
  return async function* (name, table, resumeAt) {
    const own = toRecords(name, null, table, settings);
    if (details === undefined || table.PartitionKeys.length === 0) return yield { items: own };

    const pages = followPages((token) => details.partitions(name, token), resumeAt);

    for await (const { replies, token, next, isGone } of pages) {
      const partitions = replies.flatMap((reply) => partitionReply.safeParse(reply).data ?? []);
      const items = partitionProfiles(name, table, partitions, settings);

      yield {
        items: token === undefined ? [...own, ...items] : items,
        notes: isGone ? [PARTITIONS_GONE] : [],
        next: next || undefined,
      };
    }
  };
}

function partitionProfiles(
  name: TableName,
  { PartitionKeys }: TableReply,
  partitions: PartitionReply[],
  settings: ProfilingSettings,
): InventoryRecord[] {
  const verdictOn = compileAllowDeny(settings.partitions);

  return partitions.flatMap((partition) => {
    const values = PartitionKeys.map(({ Name }, index) => [Name, partition.Values[index] ?? '']);

    // DataHub's patterns match a Python dictionary of the first key alone, so that form is tried too.
    const verdicts = [values.slice(0, 1), values].map((pairs) =>
      verdictOn(`{${pairs.map(([key, value]) => `'${key}': '${value}'`).join(', ')}}`),
    );
    if (verdicts.includes('denied') || !verdicts.includes('admitted')) return [];

    return toRecords(name, Object.fromEntries(values), partition, settings);
  });
}

function toRecords(
  name: TableName,
  partition: Profile['partition'],
  { Parameters, StorageDescriptor }: HasStatistics,
  settings: ProfilingSettings,
): InventoryRecord[] {
  const listed = settings.includeColumns ? (StorageDescriptor?.Columns ?? []) : [];

  const columns = listed
    .filter((column) => isCurrent(column) && column.Parameters !== undefined)
    .map(
      ({ Name, Parameters: own = {} }): ColumnProfile => ({
        name: Name,
        ...toCounts(valuesIn(own, COLUMN_COUNTS, settings)),
        ...valuesIn(own, COLUMN_VALUES, settings),
      }),
    );

  const counts = toCounts(valuesIn(Parameters, ['row_count', 'column_count'], settings));
  if (!columns.some(isMeasured) && Object.keys(counts).length === 0) return [];

  const content = { partition, ...counts, columns };

  return [{ kind: 'profiles', name, part: JSON.stringify(partition), content }];
}

function valuesIn(
  stored: Properties,
  statistics: readonly Statistic[],
  { parameters }: ProfilingSettings,
): Record<string, string> {
  const values = statistics.flatMap((statistic) => {
    const key = parameters[statistic];
    const value = key !== undefined && Object.hasOwn(stored, key) ? stored[key] : undefined;

    return value?.trim() ? [[statistic, value]] : [];
  });

  return Object.fromEntries(values);
}

/** Hive writes -1 for a number that it does not know. */
function toCounts(values: Record<string, string>): Partial<Record<string, number>> {
  return pickBy(mapValues(values, Number), (count) => Number.isFinite(count) && count >= 0);
}
