import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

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

/** A wide table opens with only that column listed. */
export function columnAddress(table: string, column: string): string {
  return address('/explorer', { table, find: column });
}

export function lineageAddress(name: string, column?: string): string {
  return address('/lineage', { name, column });
}

export function impactAddress(table: string, column: string): string {
  return address('/explorer', { table, tab: 'impact', column });
}

export function consumerAddress(consumer: {
  kind: string;
  id: string;
  workspace?: string | null;
}): string {
  const { kind, id, workspace } = consumer;

  return address('/lineage', { consumer: id, type: kind, workspace: workspace ?? undefined });
}

export function cleanupAddress(owner: string): string {
  return address('/cleanup', { owner });
}

export function principalAddress(principal: string): string {
  return address('/access', { principal });
}

export function changesAddress(run: number, kind?: string): string {
  return address(`/runs/${run}`, { kind });
}

export function compareAddress(a: string, b?: string): string {
  return address('/compare', { a, b });
}

export interface PageAddress {
  params: URLSearchParams;
  /** Undefined where it is missing or empty. */
  get(key: string): string | undefined;
  change(changes: QueryParams, options?: { replace: boolean }): void;
}

/** A view's state is in its address. wouter's usual hook decodes twice, which breaks names with `%`. */
export function useAddress(): PageAddress {
  const path = usePathname();
  const params = new URLSearchParams(useSearch());

  return {
    params,
    get: (key) => params.get(key) || undefined,
    change: (changes, options) => navigate(address(path, changes, location.search), options),
  };
}

export function usePaging(limit: number): { offset: number; limit: number } {
  const page = Number(useAddress().get('page'));

  return { offset: Number.isSafeInteger(page) && page > 1 ? (page - 1) * limit : 0, limit };
}
