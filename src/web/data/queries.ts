import {
  keepPreviousData,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import type { Overview, SearchResult, Settings, TablePage } from '../../server/api-types.js';
import { type QueryParams, usePaging } from '../navigation/addresses.js';
import { get } from './client.js';

type Options<Answer> = Omit<UseQueryOptions<Answer>, 'queryKey' | 'queryFn'>;

export const PAGE_SIZE = 50;

/** Keeps a list from blinking while its next page or filter loads. */
const KEEP_PREVIOUS = { placeholderData: keepPreviousData };

export function apiQuery<Answer>(path: string, query: QueryParams = {}): UseQueryOptions<Answer> {
  return { queryKey: [path, query], queryFn: ({ signal }) => get<Answer>(path, query, signal) };
}

export function useApi<Answer>(
  path: string,
  query: QueryParams = {},
  options: Options<Answer> = {},
): UseQueryResult<Answer> {
  return useQuery({ ...apiQuery<Answer>(path, query), ...options });
}

/** Asks for the page of a list that the address names. */
export function usePagedApi<Answer>(
  path: string,
  query: QueryParams = {},
  pageSize = PAGE_SIZE,
): UseQueryResult<Answer> {
  return useApi<Answer>(path, { ...query, ...usePaging(pageSize) }, KEEP_PREVIOUS);
}

export function useSettings(): Settings | undefined {
  return useApi<Settings>('/settings').data;
}

export function useCanWrite(): boolean {
  return useSettings()?.read_only === false;
}

export function useOverview(): UseQueryResult<Overview> {
  return useApi<Overview>('/overview');
}

export function useTable(name: string | undefined): UseQueryResult<TablePage> {
  return useApi<TablePage>('/table', { name }, { enabled: name !== undefined });
}

export function useSearch(text: string, limit: number, offset = 0): UseQueryResult<SearchResult> {
  return useQuery({
    ...apiQuery<SearchResult>('/search', { q: text, limit, offset }),
    ...KEEP_PREVIOUS,
    enabled: text !== '',
    refetchInterval: ({ state }) => (state.data?.columns === null ? 1000 : false),
  });
}
