import { expect, test } from 'vitest';
import { ONLY_ACCESS } from '../support/access.js';
import {
  alwaysFailing,
  cyclingPages,
  emptyOk,
  htmlPage,
  only,
  promptly,
  withLatency,
  withoutLists,
} from '../support/awkward-front.js';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN, numbered } from '../support/estates.js';
import { PAGE_SIZE } from '../support/fake-rest.js';
import { richGlue, richWorkspace } from '../support/live-sources.js';
import { Project } from '../support/project.js';
import { storedInventory } from '../support/stored-inventory.js';
import { attemptsOfActivities, serve, useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

/** Longer than the 20 s for which Temporal waits for a heartbeat. */
const BEYOND_HEARTBEAT_MS = 22_000;

const SLOW_SOURCES = {
  rest() {
    const estate = estateOf('c.s.a', 'c.s.b')
      .event('c.s.a', 'c.s.b', { columns: [['id', 'id']] })
      .statement('SELECT id FROM c.s.a');

    return richWorkspace({ usage_lookback_days: 2 }, { estate });
  },

  // Storing a page sends a heartbeat too, so this is a list that is stored only at its end.
  'a long list'(latencyMs) {
    const names = numbered('unused', PAGE_SIZE * Math.ceil(BEYOND_HEARTBEAT_MS / latencyMs));
    const estate = estateOf().file(
      'rest/connections.json',
      names.map((name) => ({ name })),
    );

    addForeignCatalog(estate.table('mirror.s.t', COLUMNS, FOREIGN), 'mirror', 'MYSQL');

    return richWorkspace({ ...ONLY_ACCESS, include_grants: false }, { estate });
  },

  scim: () => richWorkspace({ group_membership_only: true }),
  glue: () => richGlue(),
};

/** The times in them differ from run to run. */
function takeRequests(front) {
  return front.requests
    .splice(0)
    .map(({ text }) => text.replace(/_time_ms=\d+/g, ''))
    .sort();
}

test('with 200 ms or 900 ms on every request, no source is attempted or asked twice', async () => {
  const harvestSlowly = async (name, latencyMs) => {
    const { project, front } = await SLOW_SOURCES[name](latencyMs);

    // The probe asks some of what the reads ask again, so the measure is a run with no retries.
    await new Project().copyConfig(project).harvest();

    const needed = takeRequests(front);

    front.behaviour = withLatency(latencyMs);

    const handle = await (await serve(temporal, project)).start();
    const subject = `${name} at ${latencyMs} ms`;

    expect((await handle.result()).status, subject).toBe('complete');
    expect(await attemptsOfActivities(temporal.client, handle), subject).toEqual(new Set([1]));
    expect(takeRequests(front), subject).toEqual(needed);
  };

  await Promise.all(
    Object.keys(SLOW_SOURCES).flatMap((name) => [200, 900].map((ms) => harvestSlowly(name, ms))),
  );
});

test('after a good harvest, no awkward reply removes anything or is called complete', async () => {
  const keys = { fail_safe_threshold: 100 };
  const topLevel = { retries: { attempts: 1 } };
  const workspace = (more) => richWorkspace({ ...keys, ...more }, { topLevel });

  const nextPageToken = (page, next_page_token) => ({ ...page, next_page_token });
  const nextToken = (page, NextToken) => ({ ...page, NextToken });
  const samePage = () => ({ status: 200, body: '{"Resources": [{"id": "9", "userName": "b"}]}' });

  const harvestAwkwardly = async ({ project, front }, behaviours) => {
    const { start } = await serve(temporal, project);
    const harvest = async () =>
      (await start()).result().then(
        ({ status }) => status,
        () => 'failed',
      );

    expect(await harvest()).toBe('complete');

    const before = await storedInventory(project);

    for (const [name, behaviour] of Object.entries(behaviours)) {
      front.behaviour = behaviour;

      expect(await harvest(), name).not.toBe('complete');
      expect(await storedInventory(project), name).toEqual(before);
    }

    front.behaviour = promptly;

    expect(await harvest()).toBe('complete');
    expect(await storedInventory(project)).toEqual(before);
  };

  const signingIn = await workspace({ group_membership_only: true });

  signingIn.workspace.tokenSeconds = 0.001;

  await Promise.all([
    harvestAwkwardly(await workspace({ usage_lookback_days: 2 }), {
      'REST, an HTML page': only('schema_name=spare', htmlPage),
      'REST, an empty 200': only('schema_name=spare', emptyOk),
      'REST, no lists': only('/api/', withoutLists),
      'REST, cycling tokens': only('schema_name=spare', cyclingPages(nextPageToken)),
      'REST, one table fails': alwaysFailing('shop.sales.orders'),
    }),
    harvestAwkwardly(await workspace({ group_membership_only: true }), {
      'SCIM, an HTML page': only('/Users', htmlPage),
      'SCIM, an empty 200': only('/Groups/1', emptyOk),
      'SCIM, no lists': only('/scim/', withoutLists),
      'SCIM, cycling pages': only('/Users', samePage),
      'SCIM, one group fails': alwaysFailing('/Groups/1'),
    }),
    harvestAwkwardly(signingIn, {
      'sign-in, an HTML page': htmlPage,
      'sign-in, an empty 200': only('/oidc/', emptyOk),
      'sign-in always fails': alwaysFailing('/v1/token'),
    }),
    harvestAwkwardly(await richGlue(keys, topLevel), {
      'Glue, an HTML page': only('GetTables', htmlPage),
      'Glue, an empty 200': emptyOk,
      'Glue, no lists': only(/GetTables|GetJobs/, withoutLists),
      'Glue, cycling tokens': only(/GetTables.*"spare"/, cyclingPages(nextToken)),
      'Glue, one table fails': alwaysFailing('"orders"'),
    }),
  ]);
});
