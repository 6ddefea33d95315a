import { chunk } from 'es-toolkit/array';
import { listScopes } from '../../engine/scopes.js';
import type { DuplicateGroup, RedundantCopy } from '../../model/duplicates.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { counted } from '../../text/phrases.js';
import { AccessReader } from '../access/access-reader.js';
import type { TableAccess } from '../access/effective.js';
import { Dismissals } from '../duplicates/dismissals.js';
import { listSummaries, readGroups } from '../duplicates/store/groups.js';
import { StorageOverlaps } from '../inventory/storage-overlaps.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import { aliasesOf, readIdentities } from '../lineage/store/aliases.js';
import { readUse, type SeenUse } from '../usage/seen-use.js';
import { reportUnused, type UnusedTable } from '../usage/unused-report.js';
import type { UsageVisibility } from '../usage/usage-visibility.js';

/** The public JSON of a redundant copy. */
export interface CleanupItem extends SeenUse {
  table: string;
  keeper: string;
  group_id: number;
  /** There is no "safe": something may read a table in a way that leaves no record. */
  verdict: 'no use seen' | 'in use' | 'unknown';
  why: string;
  table_type: string;
  owner: string | null;
  /** Who is allowed to read it. */
  can_read: string[];
  access_is_complete: boolean;
  extra_readers: RedundantCopy['extra_readers'];
  /** Tables that are, or hold part of, the same files. Dropping the files would break them. */
  shares_storage_with: string[];
}

export interface CleanupPlan {
  copies: CleanupItem[];
  sources: UsageVisibility[];
}

type Copy = RedundantCopy & Pick<DuplicateGroup, 'group_id'> & { key: string };

interface Evidence {
  view: View;
  access: AccessReader;
  overlaps: StorageOverlaps;
  /** By key, the copies that nobody was seen to read. */
  idle: ReadonlyMap<string, UnusedTable>;
  sourcesWithLineage: ReadonlySet<string>;
}

const COPIES_PER_READ = 200;

/** Every copy in a group that nobody has dismissed, with what is known of its use. */
export async function planCleanup(view: View): Promise<CleanupPlan> {
  const copies = await listCopies(view);
  const { sources, tables } = await reportUnused(view, new Set(copies.map(({ key }) => key)));

  const lineageScopes = (await listScopes(view)).filter(
    ({ feature, state }) => feature === 'table_lineage' && state === 'read',
  );

  const evidence = {
    view,
    access: await AccessReader.open(view),
    overlaps: new StorageOverlaps(view),
    idle: new Map(tables.map((table) => [table.full_name.toLowerCase(), table])),
    sourcesWithLineage: new Set(lineageScopes.map(({ source }) => source)),
  };

  const items: CleanupItem[][] = [];
  for (const batch of chunk(copies, COPIES_PER_READ)) {
    items.push(await examine(batch, evidence));
    await takeTurn();
  }

  return { copies: items.flat(), sources };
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

async function examine(copies: Copy[], evidence: Evidence): Promise<CleanupItem[]> {
  const { view } = evidence;
  const keys = copies.map(({ key }) => key);

  const tables = await readTables(view, keys);
  const access = await evidence.access.read([...tables.values()]);

  const aliases = new Map<string, string[]>();
  for (const key of (await readIdentities(view, keys)).keys()) {
    aliases.set(key, await aliasesOf(view, key));
  }

  const useOf = await readUse(view, [...keys, ...[...aliases.values()].flat()]);
  const items: CleanupItem[] = [];

  for (const copy of copies) {
    const table = tables.get(copy.key);
    if (table === undefined) continue;

    const otherNames = aliases.get(copy.key) ?? [];
    const overlaps = await evidence.overlaps.of(copy.key, table.storagePath);
    const use = useOf([copy.key, ...otherNames]);

    items.push({
      table: copy.table,
      keeper: copy.keeper,
      group_id: copy.group_id,
      ...judge(copy, table, use, evidence),
      table_type: table.type,
      owner: table.owner,
      ...use,
      ...describeAccess(access.get(copy.key)),
      extra_readers: copy.extra_readers,
      shares_storage_with: [...otherNames, ...overlaps.map((overlap) => overlap.table)],
    });
  }

  return items;
}

/** Any sign of use is enough to say "in use". "No use seen" takes both usage and lineage. */
function judge(
  { key }: Copy,
  { sources }: ReportedTable,
  { downstream, last_use }: SeenUse,
  { idle, sourcesWithLineage }: Evidence,
): Pick<CleanupItem, 'verdict' | 'why'> {
  const usage = idle.get(key)?.usage;

  const signs = [
    last_use !== null && `It was read on ${last_use}.`,
    downstream.length > 0 && `It feeds ${counted(downstream.length, 'table')}.`,
  ].filter((sign) => sign !== false);

  if (signs.length > 0) return { verdict: 'in use', why: signs.join(' ') };
  if (usage === undefined) return { verdict: 'in use', why: 'A view that reads it is in use.' };
  if (usage === 'unknown') return { verdict: 'unknown', why: 'Its usage is not known.' };

  return sources.some((source) => sourcesWithLineage.has(source))
    ? { verdict: 'no use seen', why: 'Neither the query history nor lineage shows a read.' }
    : { verdict: 'unknown', why: 'No statement was seen to read it, but lineage was not read.' };
}

function describeAccess(
  access: TableAccess | undefined,
): Pick<CleanupItem, 'can_read' | 'access_is_complete'> {
  return {
    can_read: access?.entries.filter(({ read }) => read).map(({ principal }) => principal) ?? [],
    access_is_complete: access?.is_complete ?? false,
  };
}
