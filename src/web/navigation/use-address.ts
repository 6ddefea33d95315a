import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';
import { address, type QueryParams } from './addresses.js';

export interface PageAddress {
  params: URLSearchParams;
  /** Undefined where it is missing or empty. */
  get(key: string): string | undefined;
  /** This address with some changes. */
  with(changes: QueryParams): string;
  change(changes: QueryParams, options?: { replace: boolean }): void;
}

/** A view's state is in its address. wouter's usual hook decodes twice, which breaks names with `%`. */
export function useAddress(): PageAddress {
  const path = usePathname();
  const search = useSearch();
  const params = new URLSearchParams(search);

  return {
    params,
    get: (key) => params.get(key) || undefined,
    with: (changes) => address(path, changes, search),
    change: (changes, options) => navigate(address(path, changes, location.search), options),
  };
}

export function usePaging(limit: number): { offset: number; limit: number } {
  const page = Number(useAddress().get('page'));

  return { offset: Number.isSafeInteger(page) && page > 1 ? (page - 1) * limit : 0, limit };
}
