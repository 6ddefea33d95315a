// The figures of each piece of work, for this tree and for the revision that it is compared with.
import { LAKEMAP } from '../conformance/lakemap.mjs';
import { describeCost } from './measure.mjs';

export const THIS_TREE = { name: 'This tree', cli: LAKEMAP, figures: new Map() };

let subject = THIS_TREE;

/** The build that the benchmarks are measuring. */
export function currentSubject() {
  return subject;
}

export async function measuring(build, benchmark) {
  subject = build;
  await benchmark();
}

/** Prints a cost, and keeps it for the comparison. */
export function record(title, cost, ...details) {
  subject.figures.set(title, cost);
  console.log([`${title}: ${describeCost(cost)}`, ...details].join('\n  '));
}

export function printComparison(earlier) {
  const describe = (cost) =>
    describeCost(cost) + (cost.storeBytes ? `, store ${Math.round(cost.storeBytes / 1e6)} MB` : '');

  console.log(
    `\n| Work | ${earlier.name} | ${THIS_TREE.name} | Times as fast |\n|---|---|---|---|`,
  );

  for (const [title, before] of earlier.figures) {
    const now = THIS_TREE.figures.get(title);
    const ratio = (before.seconds / now.seconds).toFixed(2);

    console.log(`| ${title} | ${describe(before)} | ${describe(now)} | ${ratio} |`);
  }
}
