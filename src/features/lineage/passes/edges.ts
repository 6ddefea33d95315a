import { compact, partition } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/map';
import { VERSION } from '../../../config/version.js';
import { commitOnce, completePass, type NamedPass } from '../../../engine/checkpoint-loop.js';
import { before, getRun } from '../../../engine/runs.js';
import { asPieces, inShards } from '../../../engine/shards.js';
import type { SourceRecord } from '../../../engine/source-records.js';
import type { Step } from '../../../engine/step.js';
import { groupBy } from '../../../model/collections.js';
import { createFilter } from '../../../model/filters.js';
import { EVENT_ORIGINS, REDACTION_CURE, tableKeyOf } from '../../../model/lineage.js';
import { countedWarning } from '../../../model/notes.js';
import type { NodePair } from '../../../model/observation-key.js';
import type { KeyRange } from '../../../model/reads.js';
import type { View } from '../../../store/schema.js';
import { putVersions } from '../../../store/versions.js';
import { readByKey } from '../../../store/visible.js';
import { digest } from '../../../text/digest.js';
import { rangesOfKeys } from '../../inventory/key-ranges.js';
import { changedKeys, readRecords } from '../../inventory/store/records.js';
import { deriveEdge, type ReporterSettings, type ResolvedObservation } from '../derive.js';
import { resolveEnd, type TableLookup } from '../resolve-ends.js';
import { putEdgeStatements } from '../store/edge-statements.js';
import { keepEdges, putEdges } from '../store/edges.js';
import { listPairs, type ReportedPair, type StoredObservation } from '../store/observations.js';
import { checkedAgainst } from '../views.js';
import { lookupFor } from './paths.js';

type Policies = ReadonlyMap<string, ReporterSettings>;

/** The key of the watermark that names the release and the settings with which edges were derived. */
const BASIS = 'edges';

/** Derives an edge for each pair of nodes whose reports, tables or settings have changed. */
export async function deriveEdges(step: Step, sources: Map<string, SourceRecord>): Promise<void> {
  const { view } = step;

  const policies = mapValues(sources, ({ filters, includeLocations }) => ({
    filters,
    includeLocations,
  }));
  const basis = digest(JSON.stringify([VERSION, ...policies]));
  const withFilters = mapValues(policies, (each) => ({
    ...each,
    filter: createFilter(each.filters),
  }));

  await inShards(step, '', asPieces('edges', await rangesOfKeys(step)), async (range) =>
    completePass(step, edgePass(view, range, withFilters, await unchangedEnds(view, basis))),
  );

  await commitOnce(step, { name: 'basis of edges', source: '' }, (transaction) =>
    putVersions(transaction, { table: 'watermark', source: '' }, [
      { key: BASIS, source: '', content: basis },
    ]),
  );
}

/** Gives a test of whether the same reports on two nodes would make the same edge as in the last run. */
async function unchangedEnds(view: View, basis: string): Promise<(nodes: NodePair) => boolean> {
  const earlier = await readByKey<string>(before(view), 'watermark', [BASIS]);
  if (earlier.get(BASIS) !== basis || (await getRun(view)).plan.isFresh) return () => false;

  const changed = await changedKeys(view, ['tables', 'definitions']);

  return ({ from, to }) => !changed.has(from) && !changed.has(to);
}

function edgePass(
  view: View,
  range: KeyRange & { name: string },
  policies: Policies,
  areUnchanged: (nodes: NodePair) => boolean,
): NamedPass<ReportedPair> {
  return {
    name: `pairs of ${range.name}`,
    isDerived: true,
    read: (after) => listPairs(view, range, after),

    async save(transaction, pairs) {
      const [same, changed] = partition(
        pairs,
        ({ nodes, isSettled }) => isSettled && areUnchanged(nodes),
      );

      const reports = changed.flatMap((pair) => pair.reports());
      const lookup = await lookupFor(transaction, reports);
      const current = await withoutStaleViewEdges(transaction, reports);
      const derived = [...groupBy(current, ({ nodes }) => `${nodes.from}\0${nodes.to}`)].flatMap(
        ([, alike]) => deriveEdge(resolved(alike, lookup, policies)) ?? [],
      );

      await putEdges(transaction, derived);
      await putEdgeStatements(transaction, derived);
      await keepEdges(
        transaction,
        same.map(({ nodes }) => nodes),
      );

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
  if (definitions.size === 0) return page;

  return page.flatMap((stored) => {
    const definition = definitions.get(targetOf(stored) ?? '')?.[0]?.content;
    if (definition === undefined || stored.observation.kind !== 'edge') return stored;

    const observation = checkedAgainst(definition, stored.observation);

    return observation ? { ...stored, observation } : [];
  });
}

function resolved(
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
