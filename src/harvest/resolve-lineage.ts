import { deriveActivity, deriveEdge, type EdgeReport, type Policy } from '../lineage/derive.js';
import { type Gazetteer, lookupsFor, resolveEnd } from '../lineage/resolve-ends.js';
import { groupBy } from '../model/collections.js';
import { createFilter } from '../model/filters.js';
import { isExternalType } from '../model/inventory.js';
import {
  type Edge,
  nodeKey,
  type Observation,
  REDACTION_CURE,
  type ReportedEnd,
} from '../model/lineage.js';
import { countedWarning, type Note } from '../model/notes.js';
import { putActivity } from '../store/activity.js';
import { type Alias, putAliases } from '../store/aliases.js';
import { putEdges } from '../store/edges.js';
import { listLocations, readTenants, type Tenant } from '../store/locations.js';
import {
  listByNodes,
  listObservations,
  type StoredObservation,
  setNodes,
} from '../store/observations.js';
import type { View } from '../store/schema.js';
import { listSources } from '../store/sources.js';
import { readSummaries } from '../store/tables.js';
import { closeUnseen } from '../store/versions.js';
import { completePass, type Pass } from './checkpoint-loop.js';
import type { Step } from './step.js';

type Policies = ReadonlyMap<string, Policy>;

/**
 * Derives edges, activity and aliases afresh from every source's observations and tables, so the
 * order in which they were read makes no difference.
 */
export async function resolveLineage(step: Step): Promise<void> {
  const sources = await listSources(step.view);
  const policies: Policies = new Map(
    sources.map(({ id, filters, includeLocations }) => [
      id,
      { filter: createFilter(filters), includeLocations },
    ]),
  );

  await completePass(step, { name: 'paths' }, pathPass(step.view));
  await completePass(step, { name: 'edges' }, edgePass(step.view, policies));
  await completePass(step, { name: 'locations' }, locationPass(step.view, policies));
}

/** Notes which table each path means, so that all reports of one edge then sort side by side. */
function pathPass(view: View): Pass<StoredObservation> {
  return {
    isHousekeeping: true,

    async *read(after) {
      for await (const { observations, lastId } of listObservations(
        view,
        { byPath: true },
        Number(after?.[0] ?? 0),
      )) {
        yield { items: observations, cursor: [String(lastId)] };
      }
    },

    async save(transaction, page) {
      const gazetteer = await gazetteerFor(transaction, page);
      const keyOf = (end: ReportedEnd): string => nodeKey(resolveEnd(end, gazetteer).node);

      for (const { id, observation, nodes } of page) {
        const from = observation.kind === 'edge' ? keyOf(observation.source) : '';
        const to = keyOf(observation.target);

        if (from !== nodes.from || to !== nodes.to) await setNodes(transaction, id, { from, to });
      }
    },
  };
}

function edgePass(view: View, policies: Policies): Pass<StoredObservation> {
  return {
    async *read(after) {
      const [to = '', from = ''] = after ?? [];

      for await (const { observations, last } of listByNodes(view, { from, to })) {
        yield { items: observations, cursor: [last.to, last.from] };
      }
    },

    async save(transaction, page) {
      const gazetteer = await gazetteerFor(transaction, page);
      const alike = [...groupBy(page, ({ nodes }) => JSON.stringify(nodes)).values()];

      await saveActivity(transaction, alike, gazetteer);

      return saveEdges(
        transaction,
        alike.map((group) => toReports(group, gazetteer, policies)),
      );
    },
  };
}

function toReports(
  group: StoredObservation[],
  gazetteer: Gazetteer,
  policies: Policies,
): EdgeReport[] {
  return group.flatMap(({ observation, origin, source: reporter }) => {
    const policy = policies.get(reporter);
    if (observation.kind !== 'edge' || policy === undefined) return [];

    const source = resolveEnd(observation.source, gazetteer);
    const target = resolveEnd(observation.target, gazetteer);

    return { observation, origin, source, target, policy };
  });
}

async function saveEdges(view: View, reportsByEdge: EdgeReport[][]): Promise<Note[]> {
  const derived = reportsByEdge.flatMap((reports) => deriveEdge(reports) ?? []);
  await putEdges(view, derived);

  const redacted = derived.filter(({ isRedacted }) => isRedacted).length;

  return [
    countedWarning(
      'statement_text_redacted',
      redacted,
      'edge',
      `came without SQL, because Databricks redacts statement text. ${REDACTION_CURE}`,
    ),
  ];
}

function saveActivity(
  view: View,
  alike: StoredObservation[][],
  gazetteer: Gazetteer,
): Promise<void> {
  const tables = alike.flatMap((group) => {
    const observations = group.flatMap(({ observation }) =>
      observation.kind === 'activity' ? observation : [],
    );
    const node = observations[0] && resolveEnd(observations[0].target, gazetteer).node;

    return node?.kind === 'table'
      ? { key: nodeKey(node), activity: deriveActivity(observations) }
      : [];
  });

  return putActivity(view, tables);
}

/** Links external tables to their locations, and finds the tables that share one. */
function locationPass(view: View, policies: Policies): Pass<[string, Tenant[]]> {
  return {
    isHousekeeping: true,

    async *read(after) {
      for await (const { tenants, last } of listLocations(view, after?.[0])) {
        yield { items: [...tenants], cursor: [last] };
      }
    },

    async save(transaction, page) {
      const links = page.flatMap(([location, tenants]) =>
        tenants
          .filter(
            ({ excluded, type, source }) =>
              !excluded && isExternalType(type) && policies.get(source)?.includeLocations,
          )
          .map((tenant) => ({ edge: locationLink(location, tenant) })),
      );

      await putEdges(transaction, links);
      await putAliases(
        transaction,
        page.flatMap(([location, tenants]) => aliasesAt(location, tenants)),
      );
    },

    async finish(transaction) {
      for (const table of ['edge', 'edge_activity', 'table_activity', 'alias'] as const) {
        await closeUnseen(transaction, { table });
      }
    },
  };
}

function locationLink(location: string, { fullName, type }: Tenant): Edge {
  return {
    source: { name: location, kind: 'location', type: null },
    target: { name: fullName, kind: 'table', type },
    kind: 'LOCATION',
    origins: ['storage_path'],
    columns: [],
  };
}

function aliasesAt(identity: string, tenants: Tenant[]): Alias[] {
  const tables = new Map(
    tenants.filter(({ excluded }) => !excluded).map(({ key, fullName }) => [key, fullName]),
  );

  return tables.size < 2 ? [] : [...tables].map(([key, fullName]) => ({ key, fullName, identity }));
}

/** Only what one page needs is looked up, so memory does not grow with the estate. */
async function gazetteerFor(view: View, page: StoredObservation[]): Promise<Gazetteer> {
  const endsOf = (observation: Observation): ReportedEnd[] =>
    observation.kind === 'edge' ? [observation.source, observation.target] : [observation.target];

  const { keys, locations } = lookupsFor(page.flatMap(({ observation }) => endsOf(observation)));

  return { byKey: await readSummaries(view, keys), byLocation: await readTenants(view, locations) };
}
