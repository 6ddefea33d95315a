import { expect, test } from 'vitest';
import { walkLineage } from '../../../src/features/lineage/walk.js';
import { collect } from '../../../src/model/collections.js';

const CHILDREN = { a: ['b', 'c'], b: ['d'], c: ['d'], d: ['a', 'e'], e: [] };

const follow = async (frontier) =>
  frontier.flatMap(({ node: from }) => CHILDREN[from].map((node) => ({ node, from })));
const spelled = (steps) => steps.map(({ from, node }) => from + node).join(' ');

test('a walk takes every step once, arrives at each node once, and ends on a cycle', async () => {
  const hops = await collect(walkLineage([{ node: 'a' }], follow));

  expect(hops.map(({ steps }) => spelled(steps))).toEqual(['ab ac', 'bd cd', 'da de', '']);
  expect(hops.map(({ arrivals }) => spelled(arrivals))).toEqual(['ab ac', 'bd', 'de', '']);
});

test('a walk stops at the depth that is asked for', async () => {
  expect(await collect(walkLineage([{ node: 'a' }], follow, 2))).toHaveLength(2);
});
