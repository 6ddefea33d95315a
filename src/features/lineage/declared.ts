import type { Column } from '../../model/inventory.js';
import type { GlueJob, JobNode } from '../../model/jobs.js';
import {
  type ColumnPair,
  type EdgeObservation,
  edgeObservation,
  type ReportedEnd,
} from '../../model/lineage.js';
import type { Link } from '../../model/links.js';
import type { TableName } from '../../model/names.js';

export function declaredEdge(
  source: ReportedEnd,
  target: ReportedEnd,
  columns: ColumnPair[] = [],
): EdgeObservation {
  return { ...edgeObservation(source, target, null, columns), isDeclared: true };
}

/** A link shows its target's columns under their own names, though perhaps in another case. */
export function edgeOfLink(
  table: TableName,
  { target, draws }: Link,
  columns: { own: Column[] | null | undefined; target: Column[] | null | undefined },
): EdgeObservation {
  const known = columns.target ?? columns.own ?? [];
  const spellings = new Map(known.map(({ name }) => [name.toLowerCase(), name]));

  const pairs = (draws === 'column_edges' ? (columns.own ?? []) : []).flatMap(({ name }) => {
    const source = spellings.get(name.toLowerCase());

    return source === undefined ? [] : { source, target: name };
  });

  return declaredEdge(
    'table' in target ? { ...target, type: null } : target,
    { table, type: null },
    pairs,
  );
}

/** A job has an edge from each source to every sink that its graph reaches from that source. */
export function edgesOfJob({ name, nodes }: GlueJob): EdgeObservation[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));

  return nodes
    .filter(({ role }) => role === 'sink')
    .flatMap((sink) =>
      upstreamOf(sink, byId)
        .flatMap(({ role, ends }) => (role === 'sink' ? [] : ends))
        .flatMap((source) => sink.ends.map((target) => declaredEdge(source, target))),
    )
    .map((edge) => ({ ...edge, job: name }));
}

function upstreamOf(start: JobNode, byId: ReadonlyMap<string, JobNode>): JobNode[] {
  const reached = new Set([start]);

  for (const { inputs } of reached) {
    for (const node of inputs.flatMap((id) => byId.get(id) ?? [])) reached.add(node);
  }

  return [...reached];
}
