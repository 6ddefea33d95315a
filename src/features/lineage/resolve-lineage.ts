import { compact } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/map';
import { completePass, type NamedPass } from '../../engine/checkpoint-loop.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import { groupBy } from '../../model/collections.js';
import { createFilter } from '../../model/filters.js';
import {
  EVENT_ORIGINS,
  nodeKey,
  type Observation,
  REDACTION_CURE,
  type ReportedEnd,
  tableKeyOf,
} from '../../model/lineage.js';
import { countedWarning } from '../../model/notes.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import { storeImpactGraph } from '../impact/graph/build.js';
import { readTablesAt } from '../inventory/store/locations.js';
import { readRecords } from '../inventory/store/records.js';
import { readSummaries } from '../inventory/store/tables.js';
import { outlivedPass } from '../origins/store.js';
import { deriveEdge, type ReporterSettings, type ResolvedObservation } from './derive.js';
import { linkedAliasPass, loadLinkedNames, locationPass } from './passes/aliases.js';
import { jobEdgesPass, linkEdgesPass } from './passes/declared-edges.js';
import { viewPass } from './passes/views.js';
import { lookupsFor, resolveEnd, type TableLookup } from './resolve-ends.js';
import { putEdges } from './store/edges.js';
import {
  listByNodes,
  listObservations,
  type StoredObservation,
  setNodes,
} from './store/observations.js';
import { checkedAgainst } from './views.js';

type Policies = ReadonlyMap<string, ReporterSettings>;

/**
 * Derives edges and aliases afresh from every source's observations and tables, so the
 * order in which they were read makes no difference.
 */
export async function resolveLineage(step: Step): Promise<void> {
  const { view } = step;
  const sources = new Map((await listSources(view)).map((source) => [source.id, source]));

  const policies = mapValues(sources, (source) => ({
    ...source,
    filter: createFilter(source.filters),
  }));

  for (const source of sources.values()) await completePass(step, viewPass(step, source));

  await completePass(step, linkEdgesPass(view));
  await completePass(step, jobEdgesPass(view));
  await completePass(step, pathPass(view));
  await completePass(step, edgePass(view, policies));

  await completePass(step, outlivedPass(view, 'origins'));
  await completePass(step, outlivedPass(view, 'later_writes'));

  const linked = await loadLinkedNames(step);

  await completePass(step, linkedAliasPass(linked));
  await completePass(step, {
    ...locationPass(view, sources, new Set(linked.flat())),
    finish: closeWhatWasNotDerived,
  });

  await storeImpactGraph(step);
}

async function closeWhatWasNotDerived(transaction: View): Promise<void> {
  for (const table of ['edge', 'edge_activity', 'alias'] as const) {
    await closeUnseen(transaction, { table });
  }
}

/** Notes which table each path means, so that reports by path are found with those by name. */
function pathPass(view: View): NamedPass<StoredObservation> {
  return {
    name: 'paths',
    isHousekeeping: true,
    read: (after) => listObservations(view, { byPath: true }, after),

    async save(transaction, page) {
      const lookup = await lookupFor(transaction, page);

      for (const { id, source, observation, nodes } of page) {
        const nodeOf = (end: ReportedEnd): string => nodeKey(resolveEnd(end, source, lookup).node);

        const from = observation.kind === 'edge' ? nodeOf(observation.source) : '';
        const to = nodeOf(observation.target);

        if (from !== nodes.from || to !== nodes.to) await setNodes(transaction, id, { from, to });
      }
    },
  };
}

function edgePass(view: View, policies: Policies): NamedPass<StoredObservation> {
  return {
    name: 'edges',
    read: (after) => listByNodes(view, after),

    async save(transaction, page) {
      const lookup = await lookupFor(transaction, page);
      const current = await withoutStaleViewEdges(transaction, page);
      const alike = [...groupBy(current, ({ nodes }) => JSON.stringify(nodes)).values()];
      const derived = alike.flatMap(
        (group) => deriveEdge(toReports(group, lookup, policies)) ?? [],
      );

      await putEdges(transaction, derived);

      const redacted = derived.filter(({ isRedacted }) => isRedacted).length;
      const message = `came without SQL, because Databricks redacts statement text. ${REDACTION_CURE}`;

      return [countedWarning('statement_text_redacted', redacted, 'edge', message)];
    },
  };
}

async function withoutStaleViewEdges(
  view: View,
  page: StoredObservation[],
): Promise<StoredObservation[]> {
  const targetOf = ({ origin, observation }: StoredObservation): string | undefined =>
    origin !== 'audit_log' && EVENT_ORIGINS.includes(origin) && observation.kind === 'edge'
      ? tableKeyOf(observation.target)
      : undefined;

  const definitions = await readRecords(view, 'definitions', compact(page.map(targetOf)));

  return page.flatMap((stored) => {
    const definition = definitions.get(targetOf(stored) ?? '')?.[0]?.content;
    if (definition === undefined || stored.observation.kind !== 'edge') return stored;

    const observation = checkedAgainst(definition, stored.observation);

    return observation ? { ...stored, observation } : [];
  });
}

function toReports(
  group: StoredObservation[],
  lookup: TableLookup,
  policies: Policies,
): ResolvedObservation[] {
  return group.flatMap(({ observation, origin, source: reporter }) => {
    const policy = policies.get(reporter);
    if (observation.kind !== 'edge' || origin === 'audit_log' || policy === undefined) return [];

    const source = resolveEnd(observation.source, reporter, lookup);
    const target = resolveEnd(observation.target, reporter, lookup);

    return { observation, origin, source, target, policy };
  });
}

/** Only what one page needs is looked up, so memory does not grow with the estate. */
async function lookupFor(view: View, page: StoredObservation[]): Promise<TableLookup> {
  const endsOf = (observation: Observation): ReportedEnd[] =>
    observation.kind === 'edge' ? [observation.source, observation.target] : [observation.target];

  const { keys, locations } = lookupsFor(page.flatMap(({ observation }) => endsOf(observation)));

  const stored = await readTablesAt(view, locations);

  const sharing = [...stored.values()].filter((tables) => tables.length > 1).flat();
  const sharingKeys = sharing.map(({ key }) => key);
  const links = await readRecords(view, 'links', sharingKeys);

  const byLocation = mapValues(stored, (tables) =>
    tables.map((table) => ({ ...table, isLink: links.has(table.key) })),
  );

  return { byKey: await readSummaries(view, keys), byLocation };
}
