/** A list becomes a repeated parameter, and an undefined value is left out. */
export type QueryParams = Record<string, string | number | boolean | string[] | undefined>;

export const EVERY_GROUP = '/duplicates?hide=&dismissed=true';

export function address(path: string, query: QueryParams, base = ''): string {
  const params = new URLSearchParams(base);

  for (const [key, value] of Object.entries(query)) {
    params.delete(key);
    for (const each of [value ?? []].flat()) params.append(key, String(each));
  }

  return params.size > 0 ? `${path}?${params}` : path;
}

export function tableAddress(table: string, tab?: string): string {
  return address('/explorer', { table, tab });
}

export function lineageAddress(name: string, column?: string): string {
  return address('/lineage', { name, column });
}

export function compareAddress(a: string, b?: string): string {
  return address('/compare', { a, b });
}
