import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estateOf } from '../support/estates.js';
import { LITERALS, leakyEstate, secretsIn } from '../support/leaky-estate.js';
import { scratchFolder } from '../support/scratch.js';
import { releasesIn, STORES, UNMASKED_STORE } from './fixtures.js';

/**
 * What must hold of an upgrade on every database. `restore(dump)` gives a project whose store is as
 * a release left it, and `bytesOf(project)` every byte of that store's files.
 */
export function describeUpgrades({ restore, bytesOf }) {
  const releases = releasesIn(STORES).map((folder) => [basename(folder), folder]);

  test('there is a store to open', () => {
    expect(releases).not.toEqual([]);
  });

  describe.each(releases)('a store of %s', (_, folder) => {
    const restored = async () =>
      (await restore(join(folder, 'store.sql'))).copyConfig({
        configFile: join(folder, 'lakemap.yml'),
      });

    test("reads as it did then, but for its statements' literals", async () => {
      const project = await restored();
      const reads = readFileSync(join(folder, 'reads.json'), 'utf8').replaceAll("'é'", "'?'");

      for (const { args, result } of JSON.parse(reads)) {
        // What is masked has to be published again, beside what was due then.
        const expected = args[0] === 'publish' ? expect.arrayContaining(result) : result;

        expect({ read: await project.json(...args) }, args.join(' ')).toMatchObject({
          read: expected,
        });
      }
    });

    test('takes another run', async () => {
      const project = await restored();
      const before = await project.tableNames();

      const report = await project.harvest(estateOf(...before, 'b.s.new'), {
        acceptRemovals: true,
      });

      expect(report).toMatchObject({ run: 4, status: 'complete' });
      expect((await project.json('diff')).tables).toMatchObject({
        added: [{ full_name: 'b.s.new' }],
        removed: [],
      });
    });
  });

  test('a publication that 0.1.0 left half done has failed, and only what is gone is retracted', async () => {
    const [folder, dump] = [join(STORES, '0.1.0'), join(scratchFolder(), 'store.sql')];

    writeFileSync(
      dump,
      `${readFileSync(join(folder, 'store.sql'), 'utf8')}
      update publication set status = 'running';
      insert into ledger_met values (1, '[1]');`,
    );
    const project = (await restore(dump)).copyConfig({ configFile: join(folder, 'lakemap.yml') });
    const changes = await project.json('publish', '--dry-run');

    expect((await project.json('runs', '1')).sinks).toMatchObject([{ status: 'failed' }]);
    expect(changes.filter(({ action }) => action === 'retract')).toMatchObject([
      { key: expect.stringContaining('a.s.dropped') },
    ]);
  });

  describe('a store in which 0.1.0 left secrets', () => {
    const sqlOfEdges = async (project) =>
      Object.fromEntries((await project.json('lineage')).map(({ target, sql }) => [target, sql]));

    test('has none in any byte once it is opened, and its edges keep their SQL', async () => {
      const project = await restore(UNMASKED_STORE);

      expect(secretsIn(await bytesOf(project))).toContain(LITERALS.ssn);
      expect(await sqlOfEdges(project)).toMatchObject({
        'c.s.export': expect.stringMatching(/aes_encrypt\(note, '\?'\).* <> '\?'$/),
        'c.s.hashed': expect.stringMatching(/concat\(note, '\*{5}'\).* <> 'logic'$/),
        'c.s.audience': 'INSERT INTO c.s.audience SELECT * FROM c.s.people',
        's3://id:*****@out/feed': null,
      });
      expect((await project.json('queries')).map(({ sql }) => sql)).toContain(
        "SELECT amount FROM c.s.people WHERE note = '?'",
      );
      expect(secretsIn(await bytesOf(project))).toEqual([]);
    });

    test('has the map that a harvest of the same estate now gives', async () => {
      const project = await restore(UNMASKED_STORE);
      const [edges, tables] = [await sqlOfEdges(project), await project.tableNames()];

      await project.harvest(leakyEstate());

      expect(await sqlOfEdges(project)).toEqual(edges);
      expect(await project.tableNames()).toEqual(tables);
      expect((await project.json('diff')).edges).toMatchObject({ added: [], removed: [] });
    });

    test('gets its literals back at the next harvest, if the config asks for them', async () => {
      const project = (await restore(UNMASKED_STORE)).useExport({ mask_sql_literals: false });

      await project.harvest(leakyEstate());

      expect((await sqlOfEdges(project))['c.s.export']).toContain(LITERALS.email);
    });
  });
}
