import { chunk } from 'es-toolkit/array';
import type { Slice } from '../../model/reads.js';
import { addDays, DAY_MS, startOfDay } from '../../model/time.js';

/** Each name costs a parameter, of which Databricks takes 256. A statement has two such lists at most. */
export const MOST_NAMES = 100;

/** Narrows a slice by one step: all catalogs, one catalog, some schemas, one, some tables, one. */
export async function narrowByName(
  slice: Slice,
  depth: number,
  listNames: (level: 'catalogs' | 'schemas' | 'tables') => Promise<string[]>,
): Promise<Slice[]> {
  if (slice.catalog === undefined) {
    return (await listNames('catalogs')).map((catalog) => ({ catalog }));
  }
  if (depth < 2) return [];

  if (slice.schemas?.length !== 1) {
    const schemas = slice.schemas ?? (await listNames('schemas'));

    return batches(schemas).map((batch) => ({ ...slice, schemas: batch }));
  }
  if (depth < 3 || slice.tables?.length === 1) return [];

  const tables = slice.tables ?? (await listNames('tables'));

  return batches(tables).map((batch) => ({ ...slice, tables: batch }));
}

export function narrowByDay({ first, last }: NonNullable<Slice['days']>): Slice[] {
  const length = (startOfDay(last) - startOfDay(first)) / DAY_MS + 1;
  if (length < 2) return [];

  const middle = addDays(first, Math.floor(length / 2));

  return [{ days: { first, last: addDays(middle, -1) } }, { days: { first: middle, last } }];
}

function batches(names: string[]): string[][] {
  return chunk(names, Math.max(1, Math.min(MOST_NAMES, Math.ceil(names.length / 2))));
}
