import { isKind, recover } from '../../../model/errors.js';
import type { Access } from '../../../model/probe.js';
import { ServiceFault } from '../../../network/service-fault.js';
import type { RestList, RestLists } from '../rest-lists.js';
import {
  getObject,
  listCatalogs,
  listConnections,
  listDashboards,
  listGenieSpaces,
  listSavedQueries,
} from './calls.js';
import type { ListCall, RestClient } from './client.js';

const CALLS: Record<RestList, ListCall> = {
  catalogs: listCatalogs(),
  connections: listConnections(),
  dashboards: listDashboards(),
  queries: listSavedQueries(),
  genie_spaces: listGenieSpaces(),
};

export function workspaceLists(client: RestClient): RestLists {
  return {
    read: (list) => client.all(CALLS[list]),
    table: (name) => client.get(getObject(name)),

    async *pages(list, token) {
      try {
        yield* client.pages(CALLS[list], await client.pageOrFirst(CALLS[list], token));
      } catch (error) {
        throw isKind(error, 'invalid', 'transient')
          ? new ServiceFault(error.message, error)
          : error;
      }
    },

    // These lists only add detail, so even an outage of them does not fail a run.
    accessTo: (list) =>
      client.page(CALLS[list]).then(
        (): Access => ({ state: 'readable' }),
        recover(
          ['denied', 'missing', 'invalid', 'transient'],
          ({ kind, message }): Access => ({
            state: kind === 'missing' ? 'absent' : 'unreadable',
            problem: message,
            cure: "Check that the credential may call the workspace's REST API.",
          }),
        ),
      ),
  };
}
