import { groupBy } from '../../model/collections.js';
import { ANY_NAME } from '../../model/consumers.js';
import { tableKeyOf } from '../../model/lineage.js';
import { keyOf } from '../../model/names.js';
import type { WrittenName } from '../../sql/lineage.js';
import { parseWrittenName } from '../../sql/names.js';
import { sortedUnique } from '../../text/phrases.js';
import { columnsUsedBy, type ResolvedScript } from '../lineage/sql-reading.js';

/** A table that a statement names, and which of its columns the statement depends on. */
export interface NamedTable {
  /** A catalog or a schema that the statement left out is `ANY_NAME`. */
  key: string;
  isWritten: boolean;
  columns: string[];
}

/** The result does not depend on the tables' columns, so altering one has no day read again. */
export function namedTables({ outline, places }: ResolvedScript): NamedTable[] {
  const temporary = new Set(
    outline.flatMap(({ isTemporary, writes }) => (isTemporary ? writes : [])),
  );
  const writing = outline.filter(({ isTemporary }) => !isTemporary);

  const filled = writing.flatMap(({ writes: table, outputs }) =>
    table === null ? [] : outputs.map(({ name }) => ({ table, column: name })),
  );
  const columns = groupBy([...columnsUsedBy(outline), ...filled], ({ table }) => table);

  const written = new Set(writing.flatMap(({ writes }) => writes ?? []));
  const names = new Set([...outline.flatMap(({ reads }) => reads), ...written]);

  return [...names]
    .filter((name) => !temporary.has(name))
    .flatMap((name) => {
      const key = tableKeyOf(places.get(name)?.end) ?? partialKey(name);
      const used = (columns.get(name) ?? []).map(({ column }) => column.toLowerCase());

      return key ? { key, isWritten: written.has(name), columns: sortedUnique(used) } : [];
    });
}

function partialKey(name: WrittenName): string | undefined {
  const reference = parseWrittenName(name);
  const [table, schema = ANY_NAME, catalog] =
    'parts' in reference ? reference.parts.toReversed() : [];

  return table && catalog === undefined ? keyOf({ catalog: ANY_NAME, schema, table }) : undefined;
}
