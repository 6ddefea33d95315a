import { getOrCreate } from '../../model/collections.js';
import type { StatementRuns } from '../../model/usage.js';
import { analyser } from '../../sql/analyser.js';

interface TemporaryView {
  sql: string;
  madeAt: number;
  /** The names that its query reads. */
  reads: string[];
}

/** The temporary views that one day's sessions made. A statement cannot be read without them. */
export class TemporaryViews {
  /** By session, and then by name. A loop can define one name many times, so each list is sorted by time. */
  readonly #made = new Map<string, Map<string, TemporaryView[]>>();

  async add({ session, sql, users }: StatementRuns): Promise<void> {
    if (!session?.makesTemporary || sql === null) return;

    const analysis = await analyser.lineage({ sql });
    const byName = getOrCreate(this.#made, session.id, () => new Map());

    for (const { isTemporary, writes, reads } of 'result' in analysis ? analysis.result : []) {
      if (!isTemporary || writes === null) continue;

      const views = getOrCreate(byName, writes, () => []);
      const madeAt = users[0]?.lastRun ?? 0;

      views.splice(countMadeBy(views, madeAt), 0, { sql, reads, madeAt });
    }
  }

  /** A statement's text, after the definitions of the temporary views that it reads. */
  async scriptOf({ session, users }: StatementRuns, sql: string): Promise<string> {
    const byName = session && this.#made.get(session.id);
    if (byName === undefined) return sql;

    const analysis = await analyser.lineage({ sql });
    if ('failure' in analysis) return sql;

    const reads = analysis.result.flatMap((statement) => statement.reads);
    const needed = new Set([{ sql, reads, madeAt: users[0]?.lastRun ?? 0 }]);

    for (const reader of needed) {
      for (const name of reader.reads) {
        const views = byName.get(name) ?? [];
        const count = countMadeBy(views, reader.madeAt);

        // A view that is defined over its own name reads the definition before it.
        const newest = views[count - (views[count - 1]?.sql === reader.sql ? 2 : 1)];

        if (newest) needed.add(newest);
      }
    }

    // The line break keeps a closing comment from swallowing the semicolon.
    return [...needed]
      .reverse()
      .sort((a, b) => a.madeAt - b.madeAt)
      .map((each) => each.sql)
      .join('\n;\n');
  }
}

function countMadeBy(views: TemporaryView[], time: number): number {
  let [low, high] = [0, views.length];

  while (low < high) {
    const middle = (low + high) >> 1;

    if ((views[middle]?.madeAt ?? 0) <= time) low = middle + 1;
    else high = middle;
  }

  return low;
}
