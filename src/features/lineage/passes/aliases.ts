import { chunk } from 'es-toolkit/array';
import type { Pass } from '../../../engine/checkpoint-loop.js';
import type { SourceRecord } from '../../../engine/source-records.js';
import type { Step } from '../../../engine/step.js';
import type { Edge } from '../../../model/lineage.js';
import type { Link } from '../../../model/links.js';
import { normaliseLocation } from '../../../model/locations.js';
import { datasetName, keyOf } from '../../../model/names.js';
import { definitionOf } from '../../../sources/registry.js';
import type { View } from '../../../store/schema.js';
import { compareText } from '../../../text/phrases.js';
import {
  listLocations,
  readTablesAt,
  type TableAtLocation,
} from '../../inventory/store/locations.js';
import { listRecords } from '../../inventory/store/records.js';
import { readSummaries, readTables } from '../../inventory/store/tables.js';
import { Identities } from '../identities.js';
import { externalTableEdge, glueStorageEdge } from '../storage-edges.js';
import { type Alias, putAliases } from '../store/aliases.js';
import { putEdges } from '../store/edges.js';

const SETS_PER_PAGE = 500;

/** Joins each link to its target, and both to where they are stored. Only links take up memory. */
export async function loadLinkedIdentities(step: Step): Promise<Identities> {
  const identities = new Identities();

  for await (const { items } of listRecords(step.view, { kind: 'links' })) {
    const pairs = items.map(({ key, content }) => [key, identityOfTarget(content)] as const);
    for (const [key, target] of pairs) identities.join(key, target);

    for (const [key, { storagePath }] of await readTables(step.view, [...new Set(pairs.flat())])) {
      if (storagePath) identities.join(key, normaliseLocation(storagePath));
    }

    await step.yieldIfDue();
  }

  return identities;
}

/** Makes aliases of the tables that links join, directly or by way of a location. */
export function linkedAliasPass(identities: Identities): Pass<[string, string[]]> {
  return {
    isHousekeeping: true,

    async *read(after) {
      const sets = [...identities.sets()]
        .filter(([identity]) => identity > (after?.[0] ?? ''))
        .sort(([a], [b]) => compareText(a, b));

      for (const items of chunk(sets, SETS_PER_PAGE)) {
        yield { items, cursor: [items.at(-1)?.[0] ?? ''] };
      }
    },

    async save(transaction, sets) {
      const names = sets.flatMap(([, members]) => members);
      const tables = await readSummaries(transaction, names);
      const stored = await readTablesAt(transaction, names);

      await putAliases(
        transaction,
        sets.flatMap(([identity, members]) =>
          aliasesAmong(
            identity,
            members.flatMap(
              (name): Member[] | Member => tables.get(name) ?? stored.get(name) ?? [],
            ),
          ),
        ),
      );
    },
  };
}

/** Links tables to their locations, and makes aliases of unlinked tables that share a location. */
export function locationPass(
  view: View,
  sources: ReadonlyMap<string, SourceRecord>,
  linked: Identities,
): Pass<[string, TableAtLocation[]]> {
  return {
    isHousekeeping: true,

    async *read(after) {
      for await (const { tables, last } of listLocations(view, after?.[0])) {
        yield { items: [...tables], cursor: [last] };
      }
    },

    async save(transaction, page) {
      const edges = await storageEdges(transaction, page, sources);
      const unlinked = page.filter(([location]) => !linked.has(location));

      await putEdges(
        transaction,
        edges.map((edge) => ({ edge })),
      );
      await putAliases(
        transaction,
        unlinked.flatMap(([location, stored]) => aliasesAmong(location, stored)),
      );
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
