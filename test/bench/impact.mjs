import { groupBy } from '../../dist/src/model/collections.js';
import { edgesOf } from './estate.mjs';

const ROUNDS = 5;

/** Times the whole command, on the table with the most descendants. Gives the median of a few runs. */
export async function benchImpact({ run, runAs }, size) {
  const { table, descendants } = withMostDescendants(edgesOf(size));
  const { tables, consumers } = (await run('impact', table)).report;

  console.log(
    `Impact of the table with the most descendants (${descendants}): ${tables.length} tables, ${consumers.length} consumers`,
  );

  for (const format of ['table', 'json']) {
    const times = [];

    for (let round = 0; round < ROUNDS; round += 1)
      times.push((await runAs(format, 'impact', table)).seconds);

    console.log(`  as ${format}: ${times.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(2)} s`);
  }
}

/**
 * Most tables of a random graph lie on one great cycle, and so have the same descendants. Only a
 * table outside those can have more, by as many as it reaches without them.
 */
function withMostDescendants(edges) {
  const children = groupBy(edges, ([source]) => source);

  const reach = (table, avoided = new Set()) => {
    const reached = new Set([table]);

    for (const each of reached)
      for (const [, child] of children.get(each) ?? []) if (!avoided.has(child)) reached.add(child);

    return reached;
  };

  const largest = (tables) =>
    tables.map((table) => [table, reach(table)]).reduce((a, b) => (b[1].size > a[1].size ? b : a));

  const [first, core] = largest([...children.keys()].slice(0, 5));

  const outside = [...children.keys()]
    .filter((table) => !core.has(table))
    .map((table) => [table, reach(table, core).size])
    .sort((a, b) => b[1] - a[1]);

  const [table, reached] = largest([first, ...outside.slice(0, 5).map(([name]) => name)]);

  return { table, descendants: reached.size - 1 };
}
