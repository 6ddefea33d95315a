import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { restartLineage } from '../../src/store/migrations/002/restart-lineage.js';
import { DAY, estateOf, RECENTLY } from '../support/estates.js';
import { harvested } from '../support/project.js';

test('an upgraded store loses what was corrected, and keeps what its export no longer has', async () => {
  const event = (estate, target, daysAgo) =>
    estate.event('c.s.a', target, { at: RECENTLY - daysAgo * DAY, by: ['JOB', '1'] });
  const recent = () => event(event(estateOf('c.s.a'), null, 9), null, 0);

  const { project } = await harvested(event(recent(), 'c.s.old', 20));
  const { db } = await project.store();

  // As format 1 had it: undated types of writer, and an edge that the export has since lost.
  await sql`update observation set body = json_set(body, '$.entityTypes', json('["JOB"]'), '$.writers', json('[]'))
    where kind = 'edge'`.execute(db);
  await sql`insert into observation (opened_run, key, hash, source, kind, origin, from_node, to_node, by_path, oldest_seen, body)
    select opened_run, 'stale', hash, source, kind, origin, from_node, 'c.s.stale', by_path, oldest_seen,
      json_set(body, '$.target.table.table', 'stale', '$.lastSeen', ${RECENTLY - 6 * DAY})
    from observation where kind = 'edge'`.execute(db);

  await restartLineage(db);
  await project.harvest(recent());

  expect(await project.json('lineage')).toMatchObject([
    { target: 'c.s.old', entity_types: ['JOB'] },
  ]);
});
