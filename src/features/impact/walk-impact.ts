import { type Certainty, weakest } from '../../model/consumers.js';
import { POINTER_TYPES } from '../../model/inventory.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { type FlowStep, followFlows, isAliasEdge } from '../lineage/column-flow.js';
import type { ActiveEdge } from '../lineage/store/edges.js';
import { type GraphPosition, walkLineage } from '../lineage/walk.js';
import type { Change } from './change.js';
import { judgeEdges } from './repetition.js';

/** A table, or one of its columns, that what reads it can no longer rely on. */
export interface Affected extends GraphPosition {
  at: LineageNode;
  depth: number;
  /**
   * How sure it is that its readers break. A view that has lost one column is also `failing`, since
   * until its text is mended it gives none of the others either.
   */
  variant: Certainty | 'failing';
  /** The change that led here. */
  change: Change;
}

/** An edge that breaks. */
export type Break = FlowStep<Affected> & { certainty: Certainty };

export interface ImpactWalk {
  affected: Affected[];
  breaks: Break[];
  /** Edges that would break, if they were ever to run again. */
  oneOffs: ActiveEdge[];
  /** Edges that are known to use only other columns. */
  unharmed: ActiveEdge[];
}

export interface ImpactQuestion {
  changes: { change: Change; node: LineageNode }[];
  /** The keys of the tables and views that the same migration drops or defines anew. */
  redefined: ReadonlySet<string>;
  /** The end of the window. */
  now: number;
}

/** Walks from some changes to everything downstream that depends on them. */
export async function walkImpact(view: View, question: ImpactQuestion): Promise<ImpactWalk> {
  const affected = question.changes.map(({ change, node }): Affected => {
    const column = change.column?.toLowerCase();

    return { node: nodeKey(node), column, at: node, depth: 0, variant: change.certainty, change };
  });

  const walk: ImpactWalk = { affected: [...affected], breaks: [], oneOffs: [], unharmed: [] };
  const flows = followFlows<Affected>(view, 'downstream');

  const follow = async (frontier: Affected[]): Promise<Affected[]> => {
    const steps = (await flows(frontier)).filter((step) => isStillThere(step, question));
    const used = steps.filter(({ via }) => via !== 'none');
    const repeats = await judgeEdges(
      view,
      [...new Set(used.map(({ edge }) => edge))],
      question.now,
    );

    return steps.flatMap((step) => {
      const certainty = certaintyOf(step, repeats.get(step.edge));

      if (certainty) walk.breaks.push({ ...step, certainty });
      else if (step.via === 'none') walk.unharmed.push(step.edge);
      else if (step.from.variant !== 'failing') walk.oneOffs.push(step.edge);

      return certainty ? after(step, certainty) : [];
    });
  };

  for await (const { arrivals } of walkLineage(affected, follow))
    for (const each of arrivals) walk.affected.push(each);

  return walk;
}

export function certaintyAt({ variant }: Affected): Certainty {
  return variant === 'failing' ? 'possible' : variant;
}

function isStillThere(
  { from, edge, to }: FlowStep<Affected>,
  { redefined }: ImpactQuestion,
): boolean {
  if (edge.kind === 'VIEW') return !redefined.has(nodeKey(to));
  if (!isAliasEdge(edge) || !isWholeChangedTable(from)) return true;

  // Neither a new name nor the loss of a link does anything to the files.
  return from.change.kind !== 'rename' && !POINTER_TYPES.includes(from.at.type ?? '');
}

function certaintyOf(
  step: FlowStep<Affected>,
  repeats: Certainty | undefined,
): Certainty | undefined {
  const { from, edge, to, via } = step;
  if (via === 'none') return undefined;

  const losesFiles = isWholeChangedTable(from) && from.change.kind !== 'rename';
  const readsTheFiles = losesFiles && to.type?.endsWith('_SHALLOW_CLONE');

  const doubts = [
    via === 'unknown',
    // It may have been dropped since.
    to.kind === 'missing',
    // Dropping an external table leaves its files for the other names.
    losesFiles && from.change.kind === 'drop' && isAliasEdge(edge),
  ];

  return weakest(
    certaintyAt(from),
    readsTheFiles ? 'sure' : repeats,
    doubts.includes(true) ? 'possible' : 'sure',
  );
}

function after(
  { from, edge, to, via, pair }: FlowStep<Affected>,
  certainty: Certainty,
): Affected[] {
  const next = { node: nodeKey(to), at: to, depth: from.depth + 1, change: from.change };

  // A view keeps no rows of its own, so it fails at once. A table only stops being refreshed.
  const isView = edge.kind === 'VIEW' && to.type !== 'MATERIALIZED_VIEW';
  const failing: Affected[] = isView ? [{ ...next, variant: 'failing' }] : [];

  if (from.variant === 'failing') return failing;
  if (pair) return [{ ...next, column: pair.target.toLowerCase(), variant: certainty }, ...failing];

  return [{ ...next, variant: via === 'filter' && !isView ? 'possible' : certainty }];
}

function isWholeChangedTable({ depth, column }: Affected): boolean {
  return depth === 0 && column === undefined;
}
