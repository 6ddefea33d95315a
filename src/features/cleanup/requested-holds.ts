// The holds that somebody has asked for: by a tag, a comment or the config.

import type { CleanupSettings } from '../../config/top-level-keys.js';
import type { Hold } from '../../model/duplicates.js';
import type { Tag } from '../../model/inventory.js';
import { fullName, keyOf, type ObjectName } from '../../model/names.js';
import { compilePattern } from '../../model/patterns.js';
import type { View } from '../../store/schema.js';
import { truncate } from '../../text/phrases.js';
import { readRecords } from '../inventory/store/records.js';
import type { Candidate } from './candidates.js';
import { holdTagTest, saysToKeep } from './hold-words.js';

const LONGEST_QUOTE = 120;

/** Reads what is needed for many tables at once. Call the result with one of them. */
export async function readRequestedHolds(
  view: View,
  candidates: Candidate[],
  { keep, hold_tags }: CleanupSettings,
): Promise<(candidate: Candidate) => Hold[]> {
  const isHoldTag = holdTagTest(hold_tags);
  const patterns = keep.map((written) => ({ written, pattern: compilePattern(written, true) }));
  const keys = candidates.flatMap(({ table }) => levelsOf(table.name).map(keyOf));

  const tags = new Map<string, Tag[]>();
  const comments = new Map<string, string | null>();

  for (const kind of ['catalog_tags', 'schema_tags', 'table_tags'] as const) {
    for (const [key, reports] of await readRecords(view, kind, keys))
      tags.set(
        key,
        reports.flatMap(({ content }) => content),
      );
  }

  for (const kind of ['catalogs', 'schemas'] as const) {
    for (const [key, reports] of await readRecords(view, kind, keys))
      comments.set(key, reports.find(({ content }) => content.comment)?.content.comment ?? null);
  }

  return ({ table, keeper }) => {
    const holds: Hold[] = [];

    for (const level of levelsOf(table.name)) {
      const subject = level.table ? 'It' : fullName(level);

      // A clone takes its source's comment, which is then not about the clone.
      const own = table.comment === keeper?.comment ? null : table.comment;
      const comment = level.table ? own : comments.get(keyOf(level));

      for (const { name, value } of tags.get(keyOf(level))?.filter(isHoldTag) ?? [])
        holds.push({
          kind: 'tag',
          message: `${subject} is tagged ${name}${value ? `=${value}` : ''}.`,
        });

      if (comment && saysToKeep(comment)) {
        const message = `${subject} has the comment "${truncate(comment, LONGEST_QUOTE)}".`;

        holds.push({ kind: 'comment', message });
      }
    }

    const { written } = patterns.find(({ pattern }) => pattern.test(fullName(table.name))) ?? {};
    if (written)
      holds.push({ kind: 'config', message: `It matches "${written}" in cleanup.keep.` });

    return holds;
  };
}

function levelsOf({ catalog, schema, table }: ObjectName): ObjectName[] {
  return [{ catalog, schema, table }, { catalog, schema }, { catalog }];
}
