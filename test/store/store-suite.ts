import { sql } from 'kysely';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sampleEstate } from '../../src/demo/sample-estate.js';
import { completePass } from '../../src/engine/checkpoint-loop.js';
import { commitRun } from '../../src/engine/close-run.js';
import { openRun } from '../../src/engine/open-run.js';
import { listSteps, recordWork } from '../../src/engine/step-records.js';
import { putStatements } from '../../src/features/lineage/store/statements.js';
import { STORE_FORMAT } from '../../src/store/migrate.js';
import { tablesWith, VERSIONED_TABLES } from '../../src/store/schema.js';
import { openStore } from '../../src/store/store.js';
import { COLUMNS, DAY, estateOf, numbered, RECENTLY, twinEstate } from '../support/estates.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { crashAfter, NOBODY_IS_LIVE, newHolder, stepOf } from '../support/steps.js';
import { serveWeb } from '../support/web.js';

const VERSIONED = [
  'source',
  'inventory',
  'observation',
  'edge',
  'edge_activity',
  'precomputed',
  'alias',
  'duplicate_group',
];

async function rowsWrittenBy(project, run) {
  const { db } = await project.store();
  const counts = {};

  for (const table of VERSIONED) {
    const { rows } =
      await sql`select 1 from ${sql.table(table)} where opened_run = ${run} or closed_run = ${run}`.execute(
        db,
      );
    if (rows.length > 0) counts[table] = rows.length;
  }

  return counts;
}

const earlier = () => twinEstate(4).table('east.s0.dropped', COLUMNS, { path: 's3://lake/x' });
const later = () => twinEstate(6).event('s3://lake/x/1', 'west.s0.t00000');

const open = (context, holders = NOBODY_IS_LIVE, holder = newHolder()) =>
  openRun(context, holders, { holder, options: {} });

/** What every store must do, whichever database holds it. `newProject` gives a project with an empty one. */
export function describeStore(newProject) {
  test('later harvests write only what has changed, and keep what the web server dismissed', async () => {
    const project = await newProject();
    await project.seed(sampleEstate(RECENTLY));
    const web = await serveWeb(project);

    expect(
      await web.get('/lineage/edges?name=school.gold.dim_students&direction=upstream'),
    ).toMatchObject({
      total: 1,
      items: [{ source: { name: 'school.silver.students', upstream_count: 1 } }],
    });
    expect((await web.get('/catalog/health')).upstream_map_keys).toBeGreaterThan(10);
    expect((await web.get('/diff')).tables.added).toHaveLength((await web.get('/tables')).total);
    expect((await web.get('/exposure')).exposed).toBeGreaterThan(0);
    expect((await web.get('/access?principal=reporting_team')).tables).not.toEqual([]);
    expect((await web.get('/diff?upstream_of=school.gold.dim_students')).stalled).toEqual([]);
    expect((await web.get('/schema-groups?all=true')).items[0].schemas).toContain('school.silver');

    for (const rationale of ['First', 'Second'])
      await web.post('/groups/1/dismissal', { rationale });

    await project.seed();
    expect(await rowsWrittenBy(project, 2)).toEqual({});

    const changed = sampleEstate(RECENTLY);
    changed.rows.get('tables').find((row) => row.table_name === 'dim_schools').comment = 'New';
    await project.seed(changed, { fresh: true });

    // A source's record says which files it was read from.
    expect(await rowsWrittenBy(project, 3)).toEqual({ inventory: 2, source: 2 });

    expect(await web.get('/duplicates/dismissed')).toMatchObject([{ rationale: 'Second' }]);
    expect((await web.get('/groups')).dismissed_count).toBe(1);
  });

  describe('versions', () => {
    test("a job that runs again adds nothing to an edge's history", async () => {
      const project = (await newProject()).useExport({
        mask_sql_literals: false,
        include_usage_statistics: false,
      });
      const ranAt = (at) =>
        estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b', { at, sql: `-- ${at}` });

      for (const daysAgo of [2, 1, 0]) await project.seed(ranAt(RECENTLY - daysAgo * DAY));

      const { db } = await project.store();
      expect(await db.selectFrom('edge').selectAll().execute()).toHaveLength(1);
      expect(await db.selectFrom('edge_statement').selectAll().execute()).toHaveLength(1);
      // The last two runs' texts, and the masked one that stands for them all.
      expect(await db.selectFrom('statement').selectAll().execute()).toHaveLength(3);
      expect(await project.json('lineage')).toMatchObject([
        { last_seen: new Date(RECENTLY).toISOString(), sql: `-- ${RECENTLY}` },
      ]);
    });

    test('any text survives, and sorts by its bytes', async () => {
      const project = await newProject();
      const names = ['c.s.a-b', 'c.s.a_b', 'c.s.ab', 'c.s.é%', 'c.s.日本', 'c.s.🦆'];
      const statement = "SELECT '\0 \\u0000 🦆'";

      await project
        .useExport({ page_size: 2, mask_sql_literals: false })
        .harvest(estateOf(...names.toReversed()).event(names[0], names[5], { sql: statement }));

      expect(await project.tableNames()).toEqual(names);
      expect((await project.json('tables', '%')).map((table) => table.full_name)).toEqual([
        'c.s.é%',
      ]);
      expect(await project.json('lineage')).toMatchObject([{ sql: statement }]);
    });

    test('only the newest runs are kept, and each of those can still be compared', async () => {
      const project = (await newProject()).useExport({}, { keep_runs: 2 });

      for (let width = 1; width <= 3; width += 1) {
        await project.seed(
          estateOf().table(
            'c.s.t',
            numbered('c', width).map((name) => `${name} int`),
          ),
        );
      }

      const { db } = await project.store();
      expect((await project.json('runs')).map(({ run }) => run)).toEqual([3, 2]);
      expect(
        await db.selectFrom('inventory').selectAll().where('kind', '=', 'tables').execute(),
      ).toHaveLength(2);
      expect((await project.json('diff', '2', '3')).tables.changed[0].columns.added).toHaveLength(
        1,
      );
    });
  });

  describe('an unfinished run', () => {
    test('is invisible after a crash, and is then resumed', async () => {
      const project = await newProject();
      await project.seed(earlier());
      const committed = await project.map();

      await project.seed(later(), { onCommit: crashAfter(2, 'resolveLineage') });
      expect(await project.map()).toEqual(committed);

      expect(await project.seed()).toMatchObject({
        run: 2,
        status: 'complete',
        resumed: true,
        counts: { tables: 12 },
      });
    });

    test.each([
      ['a fresh run', (project) => project.seed(undefined, { fresh: true }), /fresh run/],
      [
        'other settings',
        (project) => project.useExport({ lineage_lookback_days: 30 }).seed(),
        /other sources, settings or files/,
      ],
      [
        'other files',
        (project) => project.seed(estateOf('c.s.u')),
        /other sources, settings or files/,
      ],
    ])('is rolled back for %s, with a warning', async (_, harvestAgain, reason) => {
      const project = await newProject();
      await project.seed(estateOf('c.s.t'), { onCommit: crashAfter(1, 'reconcile') });

      expect(await harvestAgain(project)).toMatchObject({
        run: 2,
        resumed: false,
        warnings: [{ code: 'run_rolled_back', message: expect.stringMatching(reason) }],
      });
      expect(await rowsWrittenBy(project, 1)).toEqual({});
    });

    test('is rolled back once it is 72 hours old', async () => {
      const project = await newProject();
      await project.seed(estateOf('c.s.t'), { onCommit: crashAfter(2) });

      const { db } = await project.store();
      await db
        .updateTable('run')
        .set({ started_at: Date.now() - 73 * 3_600_000 })
        .execute();

      expect((await project.seed()).warnings[0].message).toContain('over 72 hours');
    });

    test('leaves no trace when another config commits', async () => {
      const project = await newProject();
      await project.seed(earlier());
      const committed = await project.map();

      await project.seed(later(), { onCommit: crashAfter(2, 'scoreDuplicates') });
      await project
        .configure({ sources: [{ name: 'other', type: 'export', config: { path: 'export' } }] })
        .seed(estateOf('z.s.only'));

      expect(await project.map()).toEqual({
        ...committed,
        tables: [...committed.tables, expect.objectContaining({ full_name: 'z.s.only' })],
      });
      expect(await rowsWrittenBy(project, 2)).toEqual({});
    });
  });

  describe('the lease', () => {
    test('goes to exactly one of several starts', async () => {
      const context = await (await newProject()).writeExport(estateOf('c.s.t')).context();
      const everyoneIsLive = { ...NOBODY_IS_LIVE, isLive: async () => true };

      const openings = await Promise.all([1, 2, 3, 4].map(() => open(context, everyoneIsLive)));

      expect(openings.map(({ status }) => status).sort()).toEqual([
        'opened',
        'skipped',
        'skipped',
        'skipped',
      ]);
      expect(openings.find(({ status }) => status === 'skipped').reason).toMatch(
        /^Run 1, .* holds the lease: workflow test-/,
      );
    });

    test('is given again to the workflow that has it', async () => {
      const context = await (await newProject()).writeExport(estateOf('c.s.t')).context();
      const holder = newHolder();

      expect(await open(context, NOBODY_IS_LIVE, holder)).toEqual(
        await open(context, NOBODY_IS_LIVE, holder),
      );
    });

    test('shuts out a holder that has been replaced', async () => {
      const context = await (await newProject()).writeExport(estateOf('c.s.t')).context();
      const terminated = [];
      const holder = newHolder();

      const { lease } = await open(context, NOBODY_IS_LIVE, holder);
      const successor = await open(context, {
        ...NOBODY_IS_LIVE,
        terminate: async (dead) => terminated.push(dead),
      });

      expect(terminated).toMatchObject([holder]);
      expect(successor).toMatchObject({ resumed: true, lease: { run: lease.run } });

      await expect(
        stepOf(context, lease, 'reconcile').write(({ db }) => putStatements(db, ['late'])),
      ).rejects.toMatchObject({ kind: 'superseded' });
      await expect(commitRun(context, lease)).rejects.toMatchObject({ kind: 'superseded' });
      expect(await context.store.db.selectFrom('statement').selectAll().execute()).toEqual([]);
    });
  });

  describe('the checkpoint loop', () => {
    async function countingPass(failAt = undefined) {
      const context = await (await newProject()).writeExport(estateOf('c.s.t')).context();
      const { lease } = await open(context);

      const attempt = (name) =>
        completePass(stepOf(context, lease, 'reconcile'), {
          name: 'count',
          async *read(after) {
            for (let page = Number(after?.[0] ?? 0) + 1; page <= 20; page += 1)
              yield { items: [page], cursor: [String(page)] };
          },
          async save({ db }, [page]) {
            await putStatements(db, [`${page} by ${name}`]);
            if (name === 'first' && page === failAt) throw new Error('The disk is full');
          },
        });

      const savedPages = async () => {
        const rows = await context.store.db.selectFrom('statement').select('body').execute();

        return rows.map(({ body }) => Number.parseInt(JSON.parse(body), 10)).sort((a, b) => a - b);
      };

      return {
        attempt,
        savedPages,
        everyPage: Array.from({ length: 20 }, (_, index) => index + 1),
      };
    }

    test('lets only one of two live attempts store each page', async () => {
      const { attempt, savedPages, everyPage } = await countingPass();
      const outcomes = await Promise.allSettled([attempt('first'), attempt('second')]);

      expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
      expect(await savedPages()).toEqual(everyPage);
    });

    test('stores nothing of a page whose write fails', async () => {
      const { attempt, savedPages, everyPage } = await countingPass(7);

      await expect(attempt('first')).rejects.toThrow('The disk is full');
      expect(await savedPages()).toEqual(everyPage.slice(0, 6));

      await attempt('second');
      expect(await savedPages()).toEqual(everyPage);
    });
  });

  test('every table is declared, with what its columns call for', async () => {
    const { db } = await (await newProject()).store();
    const tables = await db.introspection.getTables();

    const having = (column) =>
      tables
        .filter(({ columns }) => columns.some(({ name }) => name === column))
        .map(({ name }) => name);
    const expectSame = (names, declared) => expect(names.toSorted()).toEqual(declared.toSorted());

    expectSame(
      tables.map(({ name }) => name),
      tablesWith(),
    );
    expectSame(having('opened_run'), VERSIONED_TABLES);
    expectSame(having('statement_id'), tablesWith({ citesStatements: true }));
    expectSame(
      having('source').filter((name) => VERSIONED_TABLES.includes(name)),
      [...tablesWith({ ofSource: 'facts' }), ...tablesWith({ ofSource: 'status' })],
    );
  });

  test("a step's time counts overlapping shards once, and an outage not at all", async () => {
    const view = { db: (await (await newProject()).store()).db, run: 1 };
    const clock = vi.spyOn(Date, 'now');
    onTestFinished(() => clock.mockRestore());

    for (const [from, to] of [
      [0, 4],
      [2, 5],
      [60, 62],
    ]) {
      clock.mockReturnValue(to * 1000);
      await recordWork(view, 'reconcile', {
        since: from * 1000,
        rows: 2,
        requests: 1,
        waiting: null,
      });
    }

    expect(await listSteps(view)).toMatchObject([{ seconds: 7, rows: 6, requests: 3 }]);
  });

  test('the ledger remembers what a sink accepted, and what has gone', async () => {
    const receiver = await FakeReceiver.start();
    const project = (await newProject()).useExport({}, { sinks: [receiver.sink] });

    await project.seed(estateOf('c.s.a', 'c.s.b', 'c.s.gone'));
    expect(await project.publish()).toMatchObject({ sent: 3 });

    await project.seed(estateOf('c.s.a', 'c.s.b').tag('c.s.b', 'pii'));
    expect(await project.publish()).toMatchObject({ sent: 1, unchanged: 1, retracted: 1 });
    expect(await project.publish()).toMatchObject({ sent: 0, unchanged: 2, retracted: 0 });
  });

  test('a store from a newer release is refused, and left alone', async () => {
    const project = await newProject();
    const { db } = await project.store();
    const newer = String(STORE_FORMAT + 1);

    await db.updateTable('meta').set({ value: newer }).where('name', '=', 'format').execute();

    expect(await project.cli('tables')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/written by a newer lakemap.*Upgrade lakemap/),
    });
    await expect(openStore({ home: project.home, url: project.env.LAKEMAP_STORE })).rejects.toThrow(
      `format ${newer}`,
    );
  });
}

/** Too slow for `npm test`, which crashes a run at one point only. */
export function describeCrashLoop(newProject) {
  test('an unfinished run is invisible, and ends as an undisturbed one, however often it crashes', async () => {
    const undisturbed = (await newProject()).useExport({ page_size: 2 });
    await undisturbed.seed(earlier());
    const expected = await undisturbed.seed(later());

    const project = (await newProject()).useExport({ page_size: 2 });
    await project.seed(earlier());
    const committed = await project.map();

    project.writeExport(later());
    let crashes = 0;

    // Each attempt dies right after the first thing that it stores, so every commit is followed by a crash.
    while ((await project.seed(undefined, { onCommit: crashAfter(1) })).status === 'failed') {
      crashes += 1;
      expect(crashes, 'an attempt stores what an earlier one did').toBeLessThan(200);
      expect(await project.map()).toEqual(committed);
    }

    const report = await project.json('runs', '2');
    const rowsOf = ({ steps }) => steps.map(({ name, rows }) => [name, rows]);

    expect(crashes).toBeGreaterThan(30);
    expect(report).toMatchObject({ status: 'complete', resumed: true, counts: expected.counts });
    expect(rowsOf(report)).toEqual(rowsOf(expected));
    expect(await project.map()).toEqual(await undisturbed.map());
  });
}
