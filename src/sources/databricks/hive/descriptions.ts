import { sortedByKey } from '../../../model/collections.js';
import {
  type Column,
  type Description,
  type SchemaContent,
  type TableContent,
  UNDESCRIBED,
} from '../../../model/inventory.js';
import type { ColumnProfile, Profile } from '../../../model/profiles.js';
import { UNKNOWN_TABLE_TYPE } from '../../../model/table-types.js';
import type { ReadSettings } from '../config/reads.js';
import { toCount } from '../rows/cells.js';
import { type Cells, unquoted } from './statements.js';

// DESCRIBE answers with a page of text in rows: the columns, and then sections under headings.

export type Details = ReadonlyMap<string, string>;

export interface HiveTableDescription {
  columns: Column[];
  details: Details;
}

/** These details are SQL, which `store_sql` governs, so they are not kept as properties. */
const NOT_PROPERTIES = ['View Text', 'View Original Text'];

export function parseDescription(rows: Cells[], reads: ReadSettings): HiveTableDescription {
  const sections = toSections(rows);

  const partitions = [
    ...(sections.get('# Partition Information') ?? []).map(([name = '']) => name),
    // Older runtimes list a Delta table's as "Part 0", "Part 1" and so on.
    ...(sections.get('# Partitioning') ?? []).map(([, name = '']) => name),
  ].map(unquoted);

  const columns = (sections.get('') ?? []).map(([written = '', type = '', comment]): Column => {
    const name = unquoted(written);
    const partitionIndex = reads.includePartitionKeys ? partitions.indexOf(name) : -1;

    return {
      name,
      type,
      nullable: true,
      ...(comment ? { comment } : {}),
      ...(partitionIndex === -1 ? {} : { partitionIndex }),
    };
  });

  return { columns, details: toDetails(sections.get('# Detailed Table Information') ?? []) };
}

export function toDetails(rows: Cells[]): Details {
  return new Map(rows.flatMap(([key, value]) => (key && value ? [[key, value]] : [])));
}

export function toSchemaContent(details: Details, reads: ReadSettings): SchemaContent {
  return { ...toDescription(details, reads), location: details.get('Location') };
}

function toDescription(details: Details, { includeOwners }: ReadSettings): Description {
  const owner = includeOwners ? (details.get('Owner') ?? null) : null;

  return { ...UNDESCRIBED, owner, comment: details.get('Comment') ?? null };
}

export function toTableContent(
  { columns, details }: HiveTableDescription,
  reads: ReadSettings,
): TableContent {
  // A known time of last access changes with every read, so it is left out.
  const kept = [...details].filter(([key, value]) =>
    key === 'Last Access' ? value === 'UNKNOWN' : !NOT_PROPERTIES.includes(key),
  );
  const properties = sortedByKey(Object.fromEntries(kept));
  const altered = /transient_lastDdlTime=(\d+)/.exec(details.get('Table Properties') ?? '')?.[1];

  return {
    ...toDescription(details, reads),
    type: details.get('Type')?.toUpperCase() ?? UNKNOWN_TABLE_TYPE,
    format: details.get('Provider')?.toUpperCase() ?? null,
    storagePath: properties.Location ?? null,
    columns: columns.length > 0 ? columns : null,
    createdAt: toTime(details.get('Created Time')),
    updatedAt: altered === undefined ? null : Number(altered) * 1000,
    properties,
  };
}

/** DESCRIBE of a table truncates a wide struct's type. DESCRIBE of the column gives all of it. */
export function isCutShort({ type }: Column): boolean {
  return /\.\.\. \d+ more fields?/.test(type ?? '');
}

/** From "1024 bytes, 3 rows". Undefined for a table with no statistics. */
export function toProfile({ columns, details }: HiveTableDescription): Profile | undefined {
  const statistics = details.get('Statistics') ?? '';
  const size = toCount(/(\d+) bytes/.exec(statistics)?.[1]);
  const rows = toCount(/(\d+) rows/.exec(statistics)?.[1]);
  if (size === undefined && rows === undefined) return undefined;

  return {
    partition: null,
    row_count: rows,
    column_count: columns.length,
    size_in_bytes: size,
    columns: [],
  };
}

/** Undefined for a column that has not been analysed. */
export function toColumnProfile(
  name: string,
  details: Details,
  rows: number,
): ColumnProfile | undefined {
  const unique = toCount(details.get('distinct_count'));
  const nulls = toCount(details.get('num_nulls'));
  if (unique === undefined && nulls === undefined) return undefined;

  // The count of distinct values is an estimate, and can exceed the count of rows.
  const shareOf = (count: number | undefined): number | undefined =>
    count === undefined || rows === 0 ? undefined : Math.min(1, count / rows);
  const boundOf = (key: string): string | undefined =>
    details.get(key) === 'NULL' ? undefined : details.get(key);

  return {
    name,
    unique_count: unique,
    unique_proportion: shareOf(unique),
    null_count: nulls,
    null_proportion: shareOf(nulls),
    min: boundOf('min'),
    max: boundOf('max'),
  };
}

/**
 * Groups rows by heading, with the columns under the empty one. A row that starts with "#" but has
 * a type is a column, and not a heading.
 */
function toSections(rows: Cells[]): Map<string, Cells[]> {
  let section: Cells[] = [];
  const sections = new Map([['', section]]);

  for (const row of rows) {
    const [name = '', value = ''] = row;

    if (value.trim() === '' && name.startsWith('#')) {
      section = [];
      sections.set(name.trim(), section);
    } else if (value.trim() !== '' && name !== '# col_name') {
      section.push(row);
    }
  }

  return sections;
}

/** From "Wed Jun 22 05:14:56 UTC 2022". Other zones' abbreviations are ambiguous, and give null. */
function toTime(text = ''): number | null {
  const time = / (UTC|GMT)([+-]\d\d:\d\d)? \d{4}$/.test(text) ? Date.parse(text) : Number.NaN;

  return time > 0 ? time : null;
}
