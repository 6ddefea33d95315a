import { z } from 'zod';
import { ColumnPair, type Edge, EdgeKind } from '../../model/lineage.js';
import { readByKey } from '../../store/visible.js';
import { changes, difference, diffItems, type RunPair, sideBySide } from './run-pair.js';
import { touchedEdges } from './store.js';

const ChangedEdge = z.object({ source: z.string(), target: z.string(), kind: EdgeKind });

export const EdgeDiff = changes(ChangedEdge).extend({
  changed: z.array(ChangedEdge.extend({ columns: changes(ColumnPair) })),
});

export type EdgeDiff = z.infer<typeof EdgeDiff>;

export async function diffEdges(runs: RunPair): Promise<EdgeDiff> {
  const edges = sideBySide(runs, await touchedEdges(runs), (view, keys) =>
    readByKey<Edge>(view, 'edge', keys),
  );

  return diffItems(edges, toChangedEdge, edgeChanges);
}

function toChangedEdge({ source, target, kind }: Edge): z.infer<typeof ChangedEdge> {
  return { source: source.name, target: target.name, kind };
}

function edgeChanges(earlier: Edge, later: Edge): EdgeDiff['changed'] {
  const columns = difference(earlier.columns, later.columns);
  const isChanged =
    columns.added.length + columns.removed.length > 0 || earlier.kind !== later.kind;

  return isChanged ? [{ ...toChangedEdge(later), columns }] : [];
}
