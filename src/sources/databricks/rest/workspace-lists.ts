import { isKind } from '../../../model/errors.js';
import type { TableName } from '../../../model/names.js';
import type { Access } from '../../../model/probe.js';
import type { RestList, RestLists } from '../rest-lists.js';
import { getTable, listCatalogs, listConnections } from './calls.js';
import type { RestClient } from './client.js';

const CALLS = { catalogs: listCatalogs(), connections: listConnections() };

export class WorkspaceLists implements RestLists {
  readonly #client: RestClient;

  constructor(client: RestClient) {
    this.#client = client;
  }

  /** These lists only add to the rest, so even an outage of them does not fail a run. */
  async accessTo(list: RestList): Promise<Access> {
    try {
      await this.#client.page(CALLS[list]);

      return { state: 'readable' };
    } catch (error) {
      if (!isKind(error, 'denied', 'missing', 'invalid', 'transient')) throw error;

      return {
        state: error.kind === 'missing' ? 'absent' : 'unreadable',
        problem: error.message,
        cure: "Check that the credential may call the workspace's REST API.",
      };
    }
  }

  read(list: RestList): Promise<unknown[]> {
    return this.#client.all(CALLS[list]);
  }

  table(name: TableName): Promise<unknown> {
    return this.#client.get(getTable(name));
  }
}
