import type { TableName } from '../../model/names.js';
import type { Access } from '../../model/probe.js';

export type RestList = 'catalogs' | 'connections';

/** Lists that only Unity Catalog's REST API has, from a workspace or as its CLI saved them. */
export interface RestLists {
  accessTo(list: RestList): Promise<Access>;
  /** All of its entries. */
  read(list: RestList): Promise<unknown[]>;
  /** One table in full. An export has no such call. */
  table?(name: TableName): Promise<unknown>;
}
