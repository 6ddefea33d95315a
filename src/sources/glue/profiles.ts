import type { InventoryRecord, Properties } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { compileAllowDeny } from '../../model/patterns.js';
import {
  COLUMN_COUNTS,
  COLUMN_VALUES,
  type ColumnProfile,
  isMeasured,
  type Profile,
  type Statistic,
} from '../../model/profiles.js';
import { isCurrent } from './columns.js';
import type { ProfilingSettings } from './config/reads.js';
import type { PartitionReply, TableReply } from './replies.js';

type HasStatistics = Pick<PartitionReply, 'Parameters' | 'StorageDescriptor'>;

export function tableProfile(
  name: TableName,
  table: TableReply,
  settings: ProfilingSettings,
): InventoryRecord[] {
  return toRecords(name, null, table, settings);
}

export function partitionProfiles(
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

export function readsColumnStatistics({ parameters, includeColumns }: ProfilingSettings): boolean {
  return includeColumns && [...COLUMN_COUNTS, ...COLUMN_VALUES].some((each) => parameters[each]);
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
        ...numbersIn(own, COLUMN_COUNTS, settings),
        ...Object.fromEntries(valuesIn(own, COLUMN_VALUES, settings)),
      }),
    );

  const counts = numbersIn(Parameters, ['row_count', 'column_count'], settings);
  if (!columns.some(isMeasured) && Object.keys(counts).length === 0) return [];

  return [
    {
      kind: 'profiles',
      name,
      part: JSON.stringify(partition),
      content: { partition, ...counts, columns },
    },
  ];
}

function valuesIn(
  stored: Properties,
  statistics: readonly Statistic[],
  { parameters }: ProfilingSettings,
): [Statistic, string][] {
  return statistics.flatMap((statistic) => {
    const key = parameters[statistic];
    const value = key !== undefined && Object.hasOwn(stored, key) ? stored[key] : undefined;

    return value?.trim() ? [[statistic, value]] : [];
  });
}

/** Hive writes -1 for a number that it does not know. */
function numbersIn(
  stored: Properties,
  statistics: readonly Statistic[],
  settings: ProfilingSettings,
): Record<string, number> {
  const numbers = valuesIn(stored, statistics, settings).map(
    ([key, value]) => [key, Number(value)] as const,
  );

  return Object.fromEntries(numbers.filter(([, value]) => Number.isFinite(value) && value >= 0));
}
