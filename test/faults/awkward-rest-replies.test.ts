import { describe, expect, test } from 'vitest';
import { listWarehouses } from '../../src/sources/databricks/warehouse/list-warehouses.js';
import { verdictsOn } from '../support/access.js';
import {
  alwaysFailing,
  cyclingPages,
  emptyOk,
  htmlPage,
  only,
  withoutLists,
} from '../support/awkward-front.js';
import { estateOf, numbered } from '../support/estates.js';
import { FORBIDDEN } from '../support/fake-rest.js';
import { richEstate, richWorkspace } from '../support/live-sources.js';
import { harvested } from '../support/project.js';
import { overRest, unreadOf } from '../support/rest.js';
import { saveFiles } from '../support/saved-files.js';
import { storedInventory } from '../support/stored-inventory.js';

const NO_USAGE = { include_usage_statistics: false };

/** After a good harvest, with the fail-safe off, since it would hide some losses. */
async function harvestedOnce(keys = NO_USAGE, estate = richEstate()) {
  const source = await richWorkspace({ fail_safe_threshold: 100, ...keys }, { estate });

  expect((await source.project.harvest()).status).toBe('complete');

  return { ...source, estate, before: await storedInventory(source.project) };
}

function dropRows(estate, relation, isDropped) {
  estate.rows.set(
    relation,
    estate.rows.get(relation).filter((row) => !isDropped(row)),
  );
}

/** A pager with no guard meets the sign-in page in the end, so that its test fails and does not hang. */
function cyclingForAWhile(withToken, firstPages = cyclingPages(withToken)) {
  let pages = 0;

  return (request, forward) => (++pages > 30 ? htmlPage() : firstPages(request, forward));
}

describe('a reply without its list', () => {
  test.each([
    ['/catalogs?', 'partial'],
    ['/schemas?catalog_name=shop', 'partial'],
    ['schema_name=spare', 'partial'],
    ['/tables/shop.sales.orders', 'partial'],
    ['permissions/catalog/', 'partial'],
    ['permissions/schema/', 'partial'],
    ['/permissions/table/', 'partial'],
    ['permissions/table/', 'partial'],
    ['/history/', 'partial'],
  ])('to %s removes nothing, and the run is %s', async (call, status) => {
    const { project, front, before } = await harvestedOnce(call === '/history/' ? {} : NO_USAGE);

    front.behaviour = only(call, withoutLists);

    const report = await project.harvest();

    expect(await storedInventory(project)).toEqual(before);
    expect(report.status).toBe(status);
  });

  test.each(['/connections', '/lineage-tracking/'])('to %s removes nothing', async (call) => {
    const { project, front, before } = await harvestedOnce();

    front.behaviour = only(call, withoutLists);
    await project.harvest();

    expect(await storedInventory(project)).toEqual(before);
  });

  test('on one page of several removes nothing', async () => {
    const estate = estateOf(...numbered('c.s.t', 7));
    const { project, front, before } = await harvestedOnce(NO_USAGE, estate);

    front.behaviour = only(/schema_name=s.*page_token=at%2B2/, withoutLists);

    expect(unreadOf(await project.harvest())).toContain('tables');
    expect(await storedInventory(project)).toEqual(before);
  });

  test('saved in an export unlinks no foreign catalog', async () => {
    const { project } = await harvested(richEstate());
    const before = await storedInventory(project);

    await saveFiles({ 'rest/catalogs.json': '{}' }, project).harvest();

    expect(await storedInventory(project)).toEqual(before);
  });
});

describe('what has really gone', () => {
  test('is removed: all the tables of a schema, a key, and a last grant', async () => {
    const { project, estate, workspace } = await harvestedOnce();

    dropRows(estate, 'tables', (row) => row.table_schema === 'spare');
    estate.add('schemata', { catalog_name: 'shop', schema_name: 'spare' });
    dropRows(estate, 'table_constraints', () => true);
    dropRows(estate, 'table_privileges', () => true);

    expect((await project.harvest()).status).toBe('complete');
    expect(await storedInventory(project)).not.toContainEqual(
      expect.stringMatching(/^(keys|table_grants|\w+ shop.spare.left) /),
    );
    expect(workspace.rest.asked('effective-permissions')).toEqual(['shop.sales.orders']);
  });

  test('needs no confirming if it was only ever denied', async () => {
    const { project, workspace } = await richWorkspace(NO_USAGE);

    workspace.rest.intercept = ({ route, name }) =>
      route === 'permissions' && name === 'mirror' ? FORBIDDEN : undefined;
    await project.harvest();
    workspace.rest.intercept = () => undefined;

    expect((await project.harvest()).status).toBe('complete');
  });

  test('needs --accept-removals where no other reply can show it', async () => {
    const { project, estate } = await harvestedOnce();

    dropRows(estate, 'catalog_privileges', () => true);

    expect((await project.harvest()).unread).toMatchObject([
      { feature: 'catalog_grants', reason: expect.stringContaining('--accept-removals') },
    ]);
    expect((await project.harvest(undefined, { acceptRemovals: true })).status).toBe('complete');
    expect((await verdictsOn(project, 'shop.sales.orders')).staff).toBe('USE_CATALOG');
  });
});

describe('page tokens that go round in a circle', () => {
  const withToken = (page, next_page_token) => ({ ...page, next_page_token, has_next_page: true });

  test.each(['/schemas?catalog_name=lab', 'schema_name=spare', /history.*max_results=999/])(
    'end the list %s, which stays unread',
    async (call) => {
      const { project, front, before } = await harvestedOnce(call.test ? {} : NO_USAGE);

      front.behaviour = only(call, cyclingForAWhile(withToken));

      expect((await project.harvest()).unread).toContainEqual(
        expect.objectContaining({ reason: expect.stringContaining('same page again') }),
      );
      expect(await storedInventory(project)).toEqual(before);
    },
  );

  test('end the list of warehouses', async () => {
    const { project, front } = await richWorkspace();
    const { sources, secrets } = project.config();
    const cycling = cyclingForAWhile(withToken);

    front.behaviour = only('/sql/warehouses', (request) =>
      cycling(request, () => ({ status: 200, body: '{"warehouses": [{"id": "a"}]}' })),
    );

    await expect(listWarehouses(sources[0].workspace, secrets)).rejects.toThrow('same page again');
  });
});

test.each([
  ['schema_name=spare', 'tables'],
  ['/schemas?catalog_name=lab', 'tables'],
  ['/tables/shop.sales.orders', 'keys'],
  ['permissions/table/shop.sales.orders', 'table_grants'],
  ['permissions/schema/shop.sales', 'schema_grants'],
  ['permissions/catalog/shop', 'catalog_grants'],
  ['table-lineage?table_name=shop.spare.left', 'table_lineage'],
])('a call to %s that always fails leaves only %s unread', async (call, feature) => {
  const { project, front, before } = await harvestedOnce();

  front.behaviour = alwaysFailing(call);

  const report = await project.harvest();

  expect([report.status, ...unreadOf(report)]).toEqual(['partial', feature]);
  expect(await storedInventory(project)).toEqual(before);
});

describe('SCIM', () => {
  const ONLY_GROUPS = { group_membership_only: true };

  test('gives the members of a workspace too large to list them with its groups', async () => {
    const { project, workspace } = await richWorkspace(ONLY_GROUPS);

    workspace.scim.isLarge = true;

    expect((await project.harvest()).status).toBe('complete');
    expect(await storedInventory(project)).toContainEqual(
      expect.stringMatching(/"staff","members":\[\{"id":"10"/),
    );
  });

  test.each([
    ['Users', withoutLists],
    ['ServicePrincipals', () => ({ ...emptyOk(), body: '{}' })],
  ])('removes nobody when a page of %s lacks its list', async (list, reply) => {
    const { project, front, before } = await harvestedOnce(ONLY_GROUPS);

    front.behaviour = only(`/${list}?`, reply);

    expect((await project.harvest()).status).toBe('partial');
    expect(await storedInventory(project)).toEqual(before);
  });

  test('stops at pages that come round again', async () => {
    const { project, front } = await richWorkspace(ONLY_GROUPS);
    let page = 0;

    const alternating = () => ({
      status: 200,
      body: JSON.stringify({ Resources: [{ id: `${page++ % 2}`, userName: 'someone' }] }),
    });

    front.behaviour = only('/Users?', cyclingForAWhile(undefined, alternating));

    expect((await project.harvest()).unread).toMatchObject([
      { reason: expect.stringContaining('same page again') },
    ]);
  });
});

test('what the lineage API calls a persisted view is a view', async () => {
  const estate = estateOf('c.s.t').event('other.s.v', 'c.s.t', { more: { source_type: 'VIEW' } });
  const { project } = await overRest(estate, { ...NO_USAGE, view_pattern: { deny: ['other.*'] } });

  await project.harvest();

  expect(await project.flows()).toEqual([]);
});
