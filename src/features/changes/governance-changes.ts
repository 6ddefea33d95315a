// Changes to grants, tags, owners and the members of groups.

import { z } from 'zod';
import { GRANT_KINDS, type InventoryContent } from '../../model/inventory.js';
import { fullName } from '../../model/names.js';
import { principalKey } from '../../model/principals.js';
import { compareText } from '../../text/phrases.js';
import { TableAccess } from '../access/effective.js';
import { listGrantGaps } from '../access/grant-gaps.js';
import { readDirectory } from '../access/stored-directory.js';
import { readRecords, type StoredRecord } from '../inventory/store/records.js';
import { mergeLists } from '../inventory/table-report.js';
import { type Changes, changes, difference, type RunPair, sideBySide } from './run-pair.js';
import { touchedRecords } from './store.js';
import type { TableDiff } from './table-changes.js';

export const GrantDiff = changes(
  z.object({ securable: z.string(), principal: z.string(), privilege: z.string() }),
)
  .extend(TableAccess.omit({ entries: true }).shape)
  .describe("If either run's grants are incomplete, a change may be missed, or be false.");

export const TagDiff = changes(
  z.object({
    securable: z.string(),
    column: z.string().nullable(),
    name: z.string(),
    value: z.string().nullable(),
  }),
).describe('A new value is one tag removed and one added.');

export const OwnerChange = z.object({
  securable: z.string(),
  level: z.enum(['catalog', 'schema', 'table']),
  from: z.string().nullable(),
  to: z.string().nullable(),
});

export const MemberDiff = changes(z.object({ group: z.string(), member: z.string() }));

export type GrantDiff = z.infer<typeof GrantDiff>;
export type TagDiff = z.infer<typeof TagDiff>;
export type OwnerChange = z.infer<typeof OwnerChange>;
export type MemberDiff = z.infer<typeof MemberDiff>;

const TAG_KINDS = ['catalog_tags', 'schema_tags', 'table_tags', 'column_tags'] as const;
const NAMESPACES = { catalog: 'catalogs', schema: 'schemas' } as const;
const MOST_CAVEATS = 10;

type ListKind = (typeof TAG_KINDS | typeof GRANT_KINDS)[number];

export async function diffGrants(runs: RunPair): Promise<GrantDiff> {
  const gaps = await listGrantGaps(runs.to);

  // The earlier run's caveats are not repeated, since they may advise fixes that have been made.
  if ((await listGrantGaps(runs.from)).some((gap) => !gaps.includes(gap)))
    gaps.push(`Run ${runs.from.run} did not see every grant, so one that seems new may be older.`);

  const diff = await diffLists(runs, GRANT_KINDS, (securable, { principal, privilege }) => ({
    securable,
    principal,
    privilege,
  }));

  return { ...diff, is_complete: gaps.length === 0, caveats: gaps.slice(0, MOST_CAVEATS) };
}

export function diffTags(runs: RunPair): Promise<TagDiff> {
  return diffLists(runs, TAG_KINDS, (securable, tag) => ({
    securable,
    column: 'column' in tag ? String(tag.column) : null,
    name: tag.name,
    value: tag.value,
  }));
}

export async function diffOwners(runs: RunPair, tables: TableDiff): Promise<OwnerChange[]> {
  const owners: OwnerChange[] = [];

  for (const level of ['catalog', 'schema'] as const) {
    const kind = NAMESPACES[level];
    const keys = await touchedRecords(runs, kind);

    for await (const [earlier, later] of sideBySide(runs, keys, (view, batch) =>
      readRecords(view, kind, batch),
    )) {
      const [from = null, to = null] = [earlier, later].map(
        (reports) => reports?.find(({ content }) => content.owner)?.content.owner,
      );

      if (earlier && later?.[0] && from !== to)
        owners.push({ securable: fullName(later[0].name), level, from, to });
    }
  }

  for (const { full_name: securable, fields } of tables.changed) {
    for (const { field, from, to } of fields) {
      if (field === 'owner')
        owners.push({
          securable,
          level: 'table',
          from: from as string | null,
          to: to as string | null,
        });
    }
  }

  return owners;
}

export async function diffMembers(runs: RunPair): Promise<MemberDiff> {
  const touched = await touchedRecords({ ...runs, includes: () => true }, 'group_membership');
  if (touched.length === 0) return { added: [], removed: [] };

  const [earlier = [], later = []] = [
    await readDirectory(runs.from),
    await readDirectory(runs.to),
  ].map((directory) =>
    [...directory.memberships()].sort(
      (a, b) => compareText(a.group, b.group) || compareText(a.member, b.member),
    ),
  );

  return difference(earlier, later, ({ group, member }) => principalKey(`${group}\0${member}`));
}

/** Compares the records that are lists, as all sources together report them. */
async function diffLists<Kind extends ListKind, Entry>(
  runs: RunPair,
  kinds: readonly Kind[],
  toEntry: (securable: string, item: InventoryContent[Kind][number]) => Entry,
): Promise<Changes<Entry>> {
  const diff: Changes<Entry> = { added: [], removed: [] };

  const entriesOf = (reports: StoredRecord<Kind>[] = []): Entry[] =>
    mergeLists(
      reports.map(({ name, content }) => content.map((item) => toEntry(fullName(name), item))),
    );

  for (const kind of kinds) {
    const keys = await touchedRecords(runs, kind);

    for await (const [earlier, later] of sideBySide(runs, keys, (view, batch) =>
      readRecords(view, kind, batch),
    )) {
      const { added, removed } = difference(entriesOf(earlier), entriesOf(later));

      for (const entry of added) diff.added.push(entry);
      for (const entry of removed) diff.removed.push(entry);
    }
  }

  return diff;
}
