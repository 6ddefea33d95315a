import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import { type DuplicateGroup, RedundantCopy } from '../../model/duplicates.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { counted } from '../../text/phrases.js';
import { AccessReader } from '../access/access-reader.js';
import { Dismissals } from '../duplicates/dismissals.js';
import { listSummaries, readGroups } from '../duplicates/store/groups.js';
import { StorageOverlaps } from '../inventory/storage-overlaps.js';
import { readTables } from '../inventory/store/tables.js';
import { aliasesOf, readIdentities } from '../lineage/store/aliases.js';
import { readSeenUse, SeenUse } from '../usage/seen-use.js';
import { UsageVisibility } from '../usage/usage-visibility.js';
import { type UseVerdict, UseVerdicts } from '../usage/use-verdicts.js';

const CleanupItem = z.object({
  ...RedundantCopy.shape,
  ...SeenUse.shape,
  group_id: z.int(),
  verdict: z
    .enum(['no use seen', 'in use', 'held', 'unknown'])
    .describe('There is no "safe", because a read may leave no record.'),
  why: z.string(),
  table_type: z.string(),
  owner: z.string().nullable(),
  can_read: z.array(z.string()).describe('The principals that are allowed to read it.'),
  access_is_complete: z.boolean(),
  shares_storage_with: z.array(z.string()).describe('Deleting its files would break these.'),
});

export type CleanupItem = z.infer<typeof CleanupItem>;

export const CleanupPlan = z.object({
  copies: z.array(CleanupItem),
  sources: z.array(UsageVisibility),
});

export type CleanupPlan = z.infer<typeof CleanupPlan>;

type Copy = RedundantCopy & Pick<DuplicateGroup, 'group_id'> & { key: string };

interface Evidence {
  view: View;
  access: AccessReader;
  overlaps: StorageOverlaps;
  verdicts: UseVerdicts;
}

const COPIES_PER_READ = 200;

/** Every copy in a group that nobody has dismissed, with what is known of its use. */
export async function planCleanup(view: View): Promise<CleanupPlan> {
  const evidence = {
    view,
    access: await AccessReader.open(view),
    overlaps: new StorageOverlaps(view),
    verdicts: await UseVerdicts.open(view),
  };

  const items: CleanupItem[][] = [];
  for (const batch of chunk(await listCopies(view), COPIES_PER_READ)) {
    items.push(await describeCopies(batch, evidence));
    await takeTurn();
  }

  return { copies: items.flat(), sources: evidence.verdicts.sources };
}

async function listCopies(view: View): Promise<Copy[]> {
  const dismissals = await Dismissals.load(view.db);
  const copies: Copy[] = [];

  for await (const summaries of listSummaries(view)) {
    const ids = summaries
      .filter(({ copy_count, tables }) => copy_count > 0 && dismissals.noteOn(tables) === null)
      .map(({ group_id }) => group_id);

    for (const { group_id, copies: inGroup } of await readGroups(view, ids)) {
      for (const copy of inGroup) copies.push({ ...copy, group_id, key: copy.table.toLowerCase() });
    }

    await takeTurn();
  }

  return copies;
}

async function describeCopies(copies: Copy[], evidence: Evidence): Promise<CleanupItem[]> {
  const { view } = evidence;
  const keys = copies.map(({ key }) => key);

  const tables = await readTables(view, keys);
  const access = await evidence.access.read([...tables.values()]);

  const aliases = new Map<string, string[]>();
  for (const key of (await readIdentities(view, keys)).keys()) {
    aliases.set(key, await aliasesOf(view, key));
  }

  const verdicts = new Map((await evidence.verdicts.on(tables)).map((each) => [each.key, each]));
  const seenUseOf = await readSeenUse(view, [...keys, ...[...aliases.values()].flat()]);
  const items: CleanupItem[] = [];

  for (const copy of copies) {
    const verdict = verdicts.get(copy.key);
    if (verdict === undefined) continue;

    const { table } = verdict;
    const otherNames = aliases.get(copy.key) ?? [];
    const overlaps = await evidence.overlaps.of(copy.key, table.storagePath);
    const use = seenUseOf([copy.key, ...otherNames], verdict.use);
    const { entries = [], is_complete = false } = access.get(copy.key) ?? {};

    items.push({
      table: copy.table,
      keeper: copy.keeper,
      group_id: copy.group_id,
      ...verdictOn(verdict, use),
      table_type: table.type,
      owner: table.owner,
      ...use,
      can_read: entries.filter(({ read }) => read).map(({ principal }) => principal),
      access_is_complete: is_complete,
      extra_readers: copy.extra_readers,
      shares_storage_with: [...otherNames, ...overlaps.map((overlap) => overlap.table)],
    });
  }

  return items;
}

/** A table that something is defined over must stay, though nobody was seen to read it. */
function verdictOn(
  { verdict, why, hasLineage }: UseVerdict,
  { downstream }: SeenUse,
): Pick<CleanupItem, 'verdict' | 'why'> {
  const feeds = downstream.length > 0 ? `It feeds ${counted(downstream.length, 'table')}.` : '';

  if (verdict === 'in use') return { verdict, why: `${why} ${feeds}`.trim() };

  if (feeds) return { verdict: 'held', why: feeds };

  // The history alone misses too much to offer a table for removal.
  return { verdict: hasLineage ? verdict : 'unknown', why };
}
