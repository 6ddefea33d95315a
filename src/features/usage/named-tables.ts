import { partition } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { ALL_COLUMNS, ANY_NAME, type Role } from '../../model/consumers.js';
import { tableKeyOf } from '../../model/lineage.js';
import { dataSetFolder, normaliseLocation } from '../../model/locations.js';
import { keyOf } from '../../model/names.js';
import { PATH_PREFIX, type WrittenName } from '../../sql/lineage.js';
import { parseWrittenName } from '../../sql/names.js';
import { sortedUnique } from '../../text/phrases.js';
import { columnsUsedBy, type ResolvedScript } from '../lineage/sql-reading.js';

/** A table that a statement names. */
export interface NamedTable {
  /** A catalog or a schema that was left out is `ANY_NAME`. A location starts with `PATH_PREFIX`. */
  key: string;
  role: Role;
  /** Those that the statement depends on. */
  columns: string[];
  /** The key of the table that is written from it. */
  feeds?: string | undefined;
}

/** It does not need the tables' columns, so altering a table does not force past days to be read again. */
export function namedTables({ outline, places }: ResolvedScript): NamedTable[] {
  const [temporary, lasting] = partition(outline, ({ isTemporary }) => isTemporary);
  const temporaryNames = new Set(temporary.map(({ writes }) => writes));

  // A temporary view's star matters only if it reaches a result, and that statement then lists it.
  const usedByViews = columnsUsedBy(temporary).filter(({ column }) => column !== ALL_COLUMNS);

  const keyOfName = (name: WrittenName | null): string | undefined => {
    if (name === null || temporaryNames.has(name)) return undefined;

    const end = places.get(name)?.end;

    return end && 'path' in end
      ? PATH_PREFIX + dataSetFolder(normaliseLocation(end.path))
      : (tableKeyOf(end) ?? partialKey(name));
  };

  return (lasting.length > 0 ? lasting : temporary).flatMap((statement) => {
    const { reads, writes, outputs, usesAllOf } = statement;

    // A write by position fills every column, whatever the query calls its outputs.
    const filled =
      writes === null || usesAllOf.includes(writes)
        ? []
        : outputs.map(({ name }) => ({ table: writes, column: name }));
    const used = groupBy(
      [...columnsUsedBy([statement]), ...usedByViews, ...filled],
      ({ table }) => table,
    );

    const named = (name: WrittenName | null, role: Role, feeds?: string): NamedTable[] => {
      const key = keyOfName(name);
      const columns = (used.get(name ?? '') ?? []).map(({ column }) => column.toLowerCase());

      return key ? [{ key, role, columns: sortedUnique(columns), feeds }] : [];
    };

    const role = writes === null || statement.isTemporary ? 'read' : 'feed';
    const sources = reads.filter((name) => name !== writes);

    return [
      ...sources.flatMap((name) => named(name, role, keyOfName(writes))),
      ...named(writes, 'write'),
    ];
  });
}

function partialKey(name: WrittenName): string | undefined {
  const reference = parseWrittenName(name);
  const [table, schema = ANY_NAME, catalog] =
    'parts' in reference ? reference.parts.toReversed() : [];

  return table && catalog === undefined ? keyOf({ catalog: ANY_NAME, schema, table }) : undefined;
}
