import { expect, test } from 'vitest';
import { committedView } from '../../../src/engine/runs.js';
import { buildGraph } from '../../../src/features/impact/graph/build.js';
import { replaceGraph } from '../../../src/features/impact/graph/store.js';
import { COLUMNS, numbered } from '../../support/estates.js';
import { seeded } from '../../support/project.js';
import { ago, recurringEstate } from './estate.js';

/** A tree of 600 tables, with every kind of edge and consumer in it. */
function tree() {
  const names = numbered('c.s.t', 600);
  const estate = recurringEstate();

  for (const [index, name] of names.entries()) {
    const parent = names[(index - 1) >> 1];
    const by = ['JOB', String(index % 40)];
    const isView = index % 7 === 5;
    const path = index % 50 === 0 ? `s3://lake/${index}` : undefined;

    estate.table(name, COLUMNS, {
      owner: `team ${index % 3}`,
      path,
      view: isView ? `TABLE ${parent}` : undefined,
    });

    if (path)
      estate
        .table(`${name}_alias`, COLUMNS, { path })
        .daily(`${name}_alias`, null, { by: ['APP', name] });
    if (index % 5 === 0)
      estate.event(name, null, { user: `user${index % 4}`, at: ago(index % 30) });
    if (index % 90 === 0) estate.daily(name, `s3://out/${index}`, { by });
    if (parent === undefined || isView) continue;

    if (index > 300 && index % 11 === 0)
      estate.event(parent, name, { by: ['NOTEBOOK', '1'], at: ago(40) });
    else if (index % 13 === 0) estate.event(parent, name, { by, at: ago(40) });
    else estate.daily(parent, name, { by });
  }

  return estate;
}

test('a walk on the stored graph lists what a walk edge by edge does', async () => {
  const { project } = await seeded(tree());
  const view = await committedView((await project.store()).db);

  // A consumer that is affected in many ways is given one of them as its reason.
  const impact = async () => {
    const { consumers, ...report } = await project.json('impact', 'c.s.t00000');

    return { ...report, consumers: consumers.map(({ reason: _, tables: __, ...rest }) => rest) };
  };

  const edgeByEdge = await impact();
  const graph = await buildGraph(view, async () => {});

  await replaceGraph(view, graph);

  expect(edgeByEdge.tables.length).toBeGreaterThan(550);
  expect(edgeByEdge.one_off_copies.length).toBeGreaterThan(10);
  expect(await impact()).toEqual(edgeByEdge);

  for (const traits of graph.lists.traits) traits.owner = 'graph';
  await replaceGraph(view, graph);

  expect((await impact()).tables.at(-1).owner).toBe('graph');
});
