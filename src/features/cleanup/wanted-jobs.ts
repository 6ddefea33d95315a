import { appendTo } from '../../model/collections.js';
import type { DeadEnd } from '../costs/dead-ends-report.js';

/** Leaves out each job that writes a table which is kept on purpose, and every job upstream of that one. */
export function withoutWanted(jobs: DeadEnd[], isKept: (key: string) => boolean): DeadEnd[] {
  const keysOf = (names: string[]): string[] => names.map((name) => name.toLowerCase());

  const feedersOf = new Map<string, DeadEnd[]>();
  for (const job of jobs) for (const key of keysOf(job.feeds)) appendTo(feedersOf, key, job);

  const wanted = new Set(jobs.filter(({ tables }) => keysOf(tables).some(isKept)));

  for (const job of wanted) {
    for (const feeder of keysOf(job.tables).flatMap((key) => feedersOf.get(key) ?? []))
      wanted.add(feeder);
  }

  return jobs.filter((job) => !wanted.has(job));
}
