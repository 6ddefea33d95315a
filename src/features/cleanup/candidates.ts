import { groupBy } from '../../model/collections.js';
import type { RedundantCopy } from '../../model/duplicates.js';
import { nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import type { StorageOverlaps } from '../inventory/storage-overlaps.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import { aliasesOf, readIdentities } from '../lineage/store/aliases.js';
import { type ActiveEdge, activeEdgesAround } from '../lineage/store/edges.js';
import type { UseVerdict, UseVerdicts } from '../usage/use-verdicts.js';

/** A copy, with the facts that decide whether it may go. */
export interface Candidate extends UseVerdict {
  copy: RedundantCopy;
  keeper: ReportedTable;
  /** Its key, and those of its aliases. */
  keys: string[];
  /** The full names of its aliases, and of the tables whose folders overlap its own. */
  sharesStorageWith: string[];
  /** The edges that lead out of it, except to its aliases and its one-off copies. */
  outflows: ActiveEdge[];
}

export interface CandidateReaders {
  view: View;
  overlaps: StorageOverlaps;
  verdicts: UseVerdicts;
}

export async function readCandidates(
  copies: RedundantCopy[],
  { view, overlaps, verdicts }: CandidateReaders,
): Promise<Candidate[]> {
  const byKey = new Map(copies.map((copy) => [copy.table.toLowerCase(), copy]));
  const tables = await readTables(view, [...byKey.keys()]);
  const keepers = await readTables(
    view,
    copies.map(({ keeper }) => keeper.toLowerCase()),
  );

  const aliases = new Map<string, string[]>();
  for (const key of (await readIdentities(view, [...byKey.keys()])).keys())
    aliases.set(key, await aliasesOf(view, key));

  const keysOf = (key: string): string[] =>
    [key, ...(aliases.get(key) ?? [])].map((name) => name.toLowerCase());

  const edges = await activeEdgesAround(
    view,
    new Set([...byKey.keys()].flatMap(keysOf)),
    'downstream',
  );
  const flows = groupBy(
    edges.filter(
      (edge) => ['TRANSFORMED', 'VIEW'].includes(edge.kind) && !verdicts.copies.includes(edge),
    ),
    ({ source }) => nodeKey(source),
  );

  const judged = new Map((await verdicts.on(tables)).map((verdict) => [verdict.key, verdict]));
  const candidates: Candidate[] = [];

  for (const [key, copy] of byKey) {
    const verdict = judged.get(key);
    const keeper = keepers.get(copy.keeper.toLowerCase());
    if (verdict === undefined || keeper === undefined) continue;

    const keys = keysOf(key);
    const overlapping = await overlaps.of(key, verdict.table.storagePath);

    candidates.push({
      ...verdict,
      copy,
      keeper,
      keys,
      sharesStorageWith: [...(aliases.get(key) ?? []), ...overlapping.map(({ table }) => table)],
      outflows: keys
        .flatMap((each) => flows.get(each) ?? [])
        .filter(({ target }) => !keys.includes(nodeKey(target))),
    });
  }

  return candidates;
}
