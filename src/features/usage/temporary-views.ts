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
  /** By session, and then by name. A session can define one name many times. */
  readonly #made = new Map<string, Map<string, TemporaryView[]>>();

  async add({ session, sql, users }: StatementRuns): Promise<void> {
    if (!session?.makesTemporary || sql === null) return;

    const analysis = await analyser.lineage({ sql });
    const byName = getOrCreate(this.#made, session.id, () => new Map());

    for (const { isTemporary, writes, reads } of 'result' in analysis ? analysis.result : []) {
      if (isTemporary && writes !== null)
        getOrCreate(byName, writes, () => []).push({ sql, reads, madeAt: users[0]?.lastRun ?? 0 });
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
        const [newest] = (byName.get(name) ?? [])
          .filter((view) => view.madeAt <= reader.madeAt && view.sql !== reader.sql)
          .sort((a, b) => b.madeAt - a.madeAt);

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
