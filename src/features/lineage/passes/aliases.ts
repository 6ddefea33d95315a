import { type NamedPass, readList } from '../../../engine/checkpoint-loop.js';
import type { SourceRecord } from '../../../engine/source-records.js';
import type { Step } from '../../../engine/step.js';
import { DisjointSets } from '../../../model/disjoint-sets.js';
import type { Edge } from '../../../model/lineage.js';
import type { Link } from '../../../model/links.js';
import { normaliseLocation } from '../../../model/locations.js';
import { datasetName, keyOf } from '../../../model/names.js';
import { definitionOf } from '../../../sources/registry.js';
import type { View } from '../../../store/schema.js';
import {
  listLocations,
  readTablesAt,
  type TableAtLocation,
} from '../../inventory/store/locations.js';
import { listRecords } from '../../inventory/store/records.js';
import { readSummaries, readTables } from '../../inventory/store/tables.js';
import { externalTableEdge, glueStorageEdge } from '../storage-edges.js';
import { type Alias, putAliases } from '../store/aliases.js';
import { putEdges } from '../store/edges.js';

const SETS_PER_PAGE = 500;

/**
 * Joins each link to its target, and both to where they are stored. Only links take up memory. The
 * sets are sorted, and the first name in each is its identity, whatever the order of joining.
 */
export async function loadLinkedNames(step: Step): Promise<string[][]> {
  const sets = new DisjointSets<string>();
  const names = new Set<string>();

  const join = (a: string, b: string): void => {
    sets.join(a, b);
    names.add(a).add(b);
  };

  for await (const { items } of listRecords(step.view, { kind: 'links' })) {
    const pairs = items.map(({ key, content }) => [key, identityOfTarget(content)] as const);
    for (const [key, target] of pairs) join(key, target);

    for (const [key, { storagePath }] of await readTables(step.view, pairs.flat())) {
      if (storagePath) join(key, normaliseLocation(storagePath));
    }

    await step.yieldIfDue();
  }

  return sets.setsOf([...names].sort());
}

/** Makes aliases of the tables that links join, directly or by way of a location. */
export function linkedAliasPass(linked: string[][]): NamedPass<string[]> {
  return {
    name: 'linked aliases',
    isHousekeeping: true,
    read: readList(linked, ([identity = '']) => identity, SETS_PER_PAGE),

    async save(transaction, sets) {
      const tables = await readSummaries(transaction, sets.flat());
      const stored = await readTablesAt(transaction, sets.flat());

      const membersNamed = (name: string): Member[] | Member =>
        tables.get(name) ?? stored.get(name) ?? [];
      const aliases = sets.flatMap((set) => aliasesAmong(set[0] ?? '', set.flatMap(membersNamed)));

      await putAliases(transaction, aliases);
    },
  };
}

/** Links tables to their locations, and makes aliases of unlinked tables that share a location. */
export function locationPass(
  view: View,
  sources: ReadonlyMap<string, SourceRecord>,
  linked: ReadonlySet<string>,
): NamedPass<[string, TableAtLocation[]]> {
  return {
    name: 'locations',
    isHousekeeping: true,
    read: (after) => listLocations(view, after),

    async save(transaction, page) {
      const edges = (await storageEdges(transaction, page, sources)).map((edge) => ({ edge }));
      const aliases = page.flatMap(([location, stored]) =>
        linked.has(location) ? [] : aliasesAmong(location, stored),
      );

      await putEdges(transaction, edges);
      await putAliases(transaction, aliases);
    },
  };
}

async function storageEdges(
  view: View,
  page: [string, TableAtLocation[]][],
  sources: ReadonlyMap<string, SourceRecord>,
): Promise<Edge[]> {
  const placements = page.flatMap(([location, stored]) =>
    stored
      .filter(({ excluded }) => !excluded)
      .map((owner) => ({ location, owner, source: sources.get(owner.source) })),
  );

  const glueTables = await readTables(
    view,
    placements.filter(({ source }) => source?.storageLineage).map(({ owner }) => owner.key),
  );

  return placements.flatMap(({ location, owner, source }) => {
    if (source === undefined) return [];

    const table = glueTables.get(owner.key);
    if (table && source.storageLineage)
      return glueStorageEdge(location, table, source.storageLineage);

    const isLinked = source.includeLocations && definitionOf(source)?.linksExternalTables;

    return (isLinked && externalTableEdge(location, owner)) || [];
  });
}

function identityOfTarget({ target, server }: Link): string {
  return 'table' in target
    ? keyOf(target.table)
    : `${datasetName(target.dataset)} at ${server}`.toLowerCase();
}

type Member = Pick<TableAtLocation, 'key' | 'fullName'> & { excluded?: boolean };

function aliasesAmong(identity: string, members: Member[]): Alias[] {
  const tables = new Map(
    members.filter(({ excluded }) => !excluded).map(({ key, fullName }) => [key, fullName]),
  );

  return tables.size < 2 ? [] : [...tables].map(([key, fullName]) => ({ key, fullName, identity }));
}
