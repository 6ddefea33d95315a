import type { ReportedColumn } from '../../features/inventory/column-report.js';
import type { StorageOverlap } from '../../features/inventory/storage-overlaps.js';
import type { TableReport } from '../../features/inventory/table-report.js';
import type { ReportedMetricField } from '../../features/metric-views/metric-view-report.js';
import { type Feature, GRANT_FEATURES } from '../../model/features.js';
import type { Tag } from '../../model/inventory.js';
import { tagText } from '../../model/tags.js';
import type { Cell } from '../../text/grid.js';
import { counted, formatBytes, formatCount } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { accessSection } from './access-text.js';
import { consumersTable, originText } from './consumer-text.js';
import { indented, section, shortTime, textTable } from './text-table.js';

const MOST_PROFILES = 10;
const MOST_OVERLAPS = 5;

export function tableText(table: TableReport, width: number | undefined): string {
  const layout = { indent: 2, width };
  const facts = factsOf(table).filter(([, value]) => value !== null && value !== '');

  const columns = textTable(
    table.columns.map((column) => [column.name, column.type_name, notesOn(column, table)]),
    layout,
  );

  const noGrants = whyEmpty(table, GRANT_FEATURES) ?? 'none that the reader can see';

  return [
    `${oneLine(table.full_name)}\n`,
    textTable(facts, { indent: 2 }),
    section('Columns', columns || '  unknown: the source lists none\n'),
    section('Dimensions', fieldsText(table.metric_view?.dimensions, width)),
    section('Measures', fieldsText(table.metric_view?.measures, width)),
    section('Read by', consumersTable(table.read_by, width)),
    section('Written by', consumersTable(table.written_by, width)),
    accessSection(table, noGrants),
    section('Profiles', profilesText(table)),
    section('Definition', table.view_definition ? indented(table.view_definition) : ''),
  ].join('');
}

function factsOf(table: TableReport): Cell[][] {
  const type = [table.table_type, table.format, table.metric_view?.materialized && 'materialised'];
  const foreignKeys = table.foreign_keys.map(({ columns, parent_table, parent_columns }) => [
    'Foreign key',
    `${columns.join(', ')} -> ${parent_table === null ? 'a hidden table' : `${parent_table} (${parent_columns.join(', ')})`}`,
  ]);

  return [
    [
      'Type',
      table.is_listed ? type.filter(Boolean).join(', ') : 'unknown: it is known only from its use',
    ],
    ['Owner', table.owner],
    ['Comment', table.comment],
    ['Created', shortTime(table.created_at)],
    ['Altered', shortTime(table.updated_at)],
    ['Location', table.location],
    ['Instance', [table.platform_instance, table.env].filter(Boolean).join(', ')],
    ['Federation', federationText(table)],
    ['Points to', table.points_to],
    ['Columns from', table.columns_from],
    ['Aliases', table.aliases.join(', ')],
    // The relation describes the other table: one that "contains" this table's files stores it.
    ['Stored within', overlapsText(table, 'contains')],
    ['Also stores', overlapsText(table, 'inside')],
    ['Tags', tagList(table.tags) || whyEmpty(table, ['table_tags'], { onlyIfUnread: true })],
    ['S3 tags', tagList(table.storage_tags)],
    [
      'Primary key',
      table.primary_key.join(', ') || whyEmpty(table, ['keys'], { onlyIfUnread: true }),
    ],
    ...foreignKeys,
    ['Size', table.bytes === null ? null : formatBytes(table.bytes)],
    ['Origin', originText(table.origin)],
    ['Consumers', table.consumers?.toString() ?? whyEmpty(table, ['table_lineage'])],
    ['Usage', usageText(table)],
    ['Last read', shortTime(table.last_read)],
    ['Last write', shortTime(table.last_write)],
    ['Source', table.sources.join(', ')],
  ];
}

function overlapsText(table: TableReport, relation: StorageOverlap['relation']): string {
  const names = table.storage_overlaps.flatMap((each) =>
    each.relation === relation ? each.table : [],
  );

  return (
    names.slice(0, MOST_OVERLAPS).join(', ') + (names.length > MOST_OVERLAPS ? ' and more' : '')
  );
}

function usageText({ usage }: TableReport): string {
  if (usage === null) return 'unknown';

  const readers = usage.distinct_users > 0 ? ` by ${counted(usage.distinct_users, 'user')}` : '';

  return `${counted(usage.reads, 'read')}${readers} and ${counted(usage.writes, 'write')}, from ${usage.first_day} to ${usage.last_day}`;
}

function federationText({ federation }: TableReport): string | null {
  if (federation === null) return null;

  const { platform, remote_database, connection } = federation;

  return `${[platform ?? 'an unknown platform', remote_database].filter(Boolean).join(' ')}, through the connection ${connection}`;
}

function fieldsText(fields: ReportedMetricField[] = [], width: number | undefined): string {
  return textTable(
    fields.map(({ name, expr }) => [name, expr]),
    { indent: 2, width },
  );
}

function profilesText({ profiles }: TableReport): string {
  const rows = profiles
    .slice(-MOST_PROFILES)
    .map(({ partition, row_count, size_in_bytes, columns }) => [
      Object.entries(partition ?? {})
        .map((pair) => pair.join('='))
        .join('/') || 'whole table',
      row_count === undefined ? '' : counted(row_count, 'row'),
      ...(size_in_bytes === undefined ? [] : [formatBytes(size_in_bytes)]),
      columns.length === 0 ? '' : `statistics of ${counted(columns.length, 'column')}`,
    ]);

  const hidden = profiles.length - rows.length;

  return (
    textTable(rows, { indent: 2 }) +
    (hidden > 0 ? `  and ${formatCount(hidden)} more, in --format json\n` : '')
  );
}

function notesOn(column: ReportedColumn, table: TableReport): string {
  const marks = [
    column.nullable ? '' : 'not null',
    table.partition_columns.includes(column.name) ? 'partition' : '',
    tagList(column.tags),
  ].filter(Boolean);

  return [marks.length > 0 ? `[${marks.join(', ')}]` : '', column.comment]
    .filter(Boolean)
    .join(' ');
}

function tagList(tags: Tag[]): string {
  return tags.map(tagText).join(', ');
}

/** "None" and "could not read" must not look alike. */
function whyEmpty(
  table: TableReport,
  features: Feature[],
  { onlyIfUnread = false } = {},
): string | null {
  if (table.unread.some(({ feature }) => features.includes(feature)))
    return 'unknown: could not be read';

  const isNotProvided = features.every((feature) => table.not_provided.includes(feature));

  return isNotProvided && !onlyIfUnread ? 'unknown: not provided by the source' : null;
}
