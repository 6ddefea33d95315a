// Databricks leaves the parts of failed and overwritten writes in a folder, with markers that say which count.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../text/json.js';

export interface CommitCheck {
  /** The part files that Databricks itself would not read. */
  uncommitted: Set<string>;
  /** Why the folder's rows cannot be trusted to be those that were committed. */
  fault?: string | undefined;
}

const PART = /-tid-(\d+)-/;

const commit = z.object({ added: z.array(z.string()), removed: z.array(z.string()) });

export async function checkCommits(folder: string, entries: string[]): Promise<CommitCheck> {
  const [added, removed] = [new Set<string>(), new Set<string>()];

  for (const marker of entries.filter((entry) => entry.startsWith('_committed_'))) {
    const { data } = commit.safeParse(parseJson(await readFile(join(folder, marker), 'utf8')));
    if (data === undefined) return { uncommitted: new Set(), fault: `its ${marker} is damaged` };

    for (const part of data.added) added.add(part);
    for (const part of data.removed) removed.add(part);
  }

  const present = new Set(entries);
  const missing = [...added].find((part) => !removed.has(part) && !present.has(part));

  const isUncommitted = (part: string): boolean => {
    const [, write] = PART.exec(part) ?? [];
    const hasMarker = present.has(`_started_${write}`) || present.has(`_committed_${write}`);

    // No commit lists the parts of a write that failed, or the extra one of a task that was tried twice.
    return removed.has(part) || (hasMarker && !added.has(part));
  };

  return {
    uncommitted: new Set(
      entries.filter((entry) => entry.startsWith('part-') && isUncommitted(entry)),
    ),
    fault: missing && `its committed part ${missing} is missing`,
  };
}
