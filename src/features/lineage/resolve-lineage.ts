import { completePass, type Pass } from '../../engine/checkpoint-loop.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import { groupBy } from '../../model/collections.js';
import { appliesTo, createFilter } from '../../model/filters.js';
import {
  nodeKey,
  type Observation,
  RECORDED_ORIGINS,
  REDACTION_CURE,
  type ReportedEnd,
} from '../../model/lineage.js';
import { keyOf } from '../../model/names.js';
import { countedWarning, type Note } from '../../model/notes.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import { readTablesAt } from '../inventory/store/locations.js';
import { readRecords } from '../inventory/store/records.js';
import { readSummaries } from '../inventory/store/tables.js';
import { deriveActivity, deriveEdge, type EdgeReport, type ReporterSettings } from './derive.js';
import { linkedAliasPass, loadLinkedIdentities, locationPass } from './passes/aliases.js';
import { jobEdgesPass, linkEdgesPass } from './passes/declared-edges.js';
import { viewPass } from './passes/views.js';
import { lookupsFor, resolveEnd, type TableLookup } from './resolve-ends.js';
import { putActivity } from './store/activity.js';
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
 * Derives edges, activity and aliases afresh from every source's observations and tables, so the
 * order in which they were read makes no difference.
 */
export async function resolveLineage(step: Step): Promise<void> {
  const { view } = step;
  const sources = new Map((await listSources(view)).map((source) => [source.id, source]));

  const policies: Policies = new Map(
    [...sources].map(([id, { filters, includeLocations }]) => [
      id,
      {
        filter: createFilter(filters),
        appliesTo: (table) => appliesTo(filters, table),
        includeLocations,
      },
    ]),
  );

  for (const source of sources.values()) {
    await completePass(step, { name: 'view edges', source: source.id }, viewPass(step, source));
  }

  await completePass(step, { name: 'link edges' }, linkEdgesPass(view));
  await completePass(step, { name: 'job edges' }, jobEdgesPass(view));
  await completePass(step, { name: 'paths' }, pathPass(view));
  await completePass(step, { name: 'edges' }, edgePass(view, policies));

  const linked = await loadLinkedIdentities(step);

  await completePass(step, { name: 'linked aliases' }, linkedAliasPass(linked));
  await completePass(
    step,
    { name: 'locations' },
    { ...locationPass(view, sources, linked), finish: closeWhatWasNotDerived },
  );
}

async function closeWhatWasNotDerived(transaction: View): Promise<void> {
  for (const table of ['edge', 'edge_activity', 'table_activity', 'alias'] as const) {
    await closeUnseen(transaction, { table });
  }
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

function edgePass(view: View, policies: Policies): Pass<StoredObservation> {
  return {
    async *read(after) {
      const [to = '', from = ''] = after ?? [];

      for await (const { observations, last } of listByNodes(view, { from, to })) {
        yield { items: observations, cursor: [last.to, last.from] };
      }
    },

    async save(transaction, page) {
      const lookup = await lookupFor(transaction, page);
      const current = await withoutStaleViewEdges(transaction, page);
      const alike = [...groupBy(current, ({ nodes }) => JSON.stringify(nodes)).values()];

      await saveActivity(transaction, alike, lookup);

      return saveEdges(
        transaction,
        alike.map((group) => toReports(group, lookup, policies)),
      );
    },
  };
}

async function withoutStaleViewEdges(
  view: View,
  page: StoredObservation[],
): Promise<StoredObservation[]> {
  const targetOf = ({
    origin,
    observation: { kind, target },
  }: StoredObservation): string | undefined =>
    (RECORDED_ORIGINS.includes(origin) || origin === 'parsed_statement') &&
    kind === 'edge' &&
    'table' in target
      ? keyOf(target.table)
      : undefined;

  const definitions = await readRecords(view, 'definitions', [
    ...new Set(page.flatMap((stored) => targetOf(stored) ?? [])),
  ]);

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
): EdgeReport[] {
  return group.flatMap(({ observation, origin, source: reporter }) => {
    const policy = policies.get(reporter);
    if (observation.kind !== 'edge' || policy === undefined) return [];

    const source = resolveEnd(observation.source, reporter, lookup);
    const target = resolveEnd(observation.target, reporter, lookup);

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
  lookup: TableLookup,
): Promise<void> {
  const tables = alike.flatMap((group) => {
    const observations = group.flatMap(({ observation }) =>
      observation.kind === 'activity' ? observation : [],
    );
    const [first] = group;
    const node = first && resolveEnd(first.observation.target, first.source, lookup).node;

    return node?.kind === 'table' && observations.length > 0
      ? { key: nodeKey(node), activity: deriveActivity(observations) }
      : [];
  });

  return putActivity(view, tables);
}

/** Only what one page needs is looked up, so memory does not grow with the estate. */
async function lookupFor(view: View, page: StoredObservation[]): Promise<TableLookup> {
  const endsOf = (observation: Observation): ReportedEnd[] =>
    observation.kind === 'edge' ? [observation.source, observation.target] : [observation.target];

  const { keys, locations } = lookupsFor(page.flatMap(({ observation }) => endsOf(observation)));

  const stored = await readTablesAt(view, locations);

  const sharing = [...stored.values()].filter((tables) => tables.length > 1).flat();
  const links = await readRecords(view, 'links', [...new Set(sharing.map(({ key }) => key))]);

  const byLocation = new Map(
    [...stored].map(([location, tables]) => [
      location,
      tables.map((table) => ({ ...table, isLink: links.has(table.key) })),
    ]),
  );

  return { byKey: await readSummaries(view, keys), byLocation };
}
