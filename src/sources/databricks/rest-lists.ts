import type { TableName } from '../../model/names.js';
import type { Access } from '../../model/probe.js';

export const REST_LISTS = [
  'catalogs',
  'connections',
  'dashboards',
  'queries',
  'genie_spaces',
] as const;

export type RestList = (typeof REST_LISTS)[number];

export interface ListPage {
  entries: unknown[];
  next: string | undefined;
}

/** Lists that only the REST API has, from a workspace or as its CLI saved them. */
export interface RestLists {
  accessTo(list: RestList): Promise<Access>;
  /** All of its entries. */
  read(list: RestList): Promise<unknown[]>;
  /** Its pages, from the one that a token names. An outage fails only this list, as `missing`. */
  pages(list: RestList, token: string | undefined): AsyncIterable<ListPage>;
  /** One table in full. An export has no such call. */
  table?(name: TableName): Promise<unknown>;
}
