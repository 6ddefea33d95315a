import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { aliasKeysOf } from '../lineage/store/aliases.js';
import { sourcesOf } from '../lineage/store/edges.js';

const LAST_PART = /\.(?:[^.`]+|`(?:[^`]|``)+`)$/;

/** The keys of a node and of all that feeds it at any depth, with their aliases, schemas and catalogs. */
export async function keysUpstreamOf(view: View, start: string): Promise<Set<string>> {
  const nodes = new Set([start]);

  for (let frontier = [start]; frontier.length > 0; await takeTurn()) {
    const aliases = new Set((await aliasKeysOf(view, frontier)).values());
    const found = [...(await sourcesOf(view, frontier)), ...[...aliases].flat()];

    // Sorted keys are read from neighbouring pages of the index.
    frontier = found.filter((key) => !nodes.has(key) && nodes.add(key)).sort();
  }

  // A Set iterates over what is added meanwhile, so this goes on from schemas to catalogs.
  for (const key of nodes) if (!key.includes('/')) nodes.add(key.replace(LAST_PART, ''));

  return nodes;
}
