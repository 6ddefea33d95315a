import { recover } from '../../../model/errors.js';
import type { Access } from '../../../model/probe.js';
import type { RestLists } from '../rest-lists.js';
import { getObject, listCatalogs, listConnections } from './calls.js';
import type { RestClient } from './client.js';

const CALLS = { catalogs: listCatalogs(), connections: listConnections() };

export function workspaceLists(client: RestClient): RestLists {
  return {
    read: (list) => client.all(CALLS[list]),
    table: (name) => client.get(getObject(name)),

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
