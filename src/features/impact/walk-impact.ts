import { collect } from '../../model/collections.js';
import { type Certainty, weakest } from '../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import { POINTER_TYPES } from '../../model/table-types.js';
import type { View } from '../../store/schema.js';
import { type FlowStep, followFlows, isAliasEdge } from '../lineage/column-flow.js';
import type { ActiveEdge } from '../lineage/store/edges.js';
import { type GraphPosition, walkLineage } from '../lineage/walk.js';
import type { Change } from './change.js';
import { judgeEdges } from './repetition.js';

/** A table, or one of its columns, that what reads it can no longer rely on. */
export interface AffectedPosition extends GraphPosition {
  at: LineageNode;
  depth: number;
  /**
   * How sure it is that its readers break. A view that has lost one column is also `failing`, since
   * until its text is mended it gives none of the others either.
   */
  variant: Certainty | 'failing';
  /** Set where the walk starts. */
  change?: Change;
}

/** An edge that breaks. */
export type Break = FlowStep<AffectedPosition> & { certainty: Certainty };

export interface ImpactWalk {
  affected: AffectedPosition[];
  /** Places that are affected too, but whose own edges and consumers were not looked at. */
  unfollowed: AffectedPosition[];
  breaks: Break[];
  /** Edges that would break, if they were ever to run again. */
  oneOffs: ActiveEdge[];
  /** Edges that are known to use only other columns. */
  unharmed: ActiveEdge[];
}

interface WalkSettings {
  /** The keys of the tables and views that the same migration drops or defines anew. */
  redefined: ReadonlySet<string>;
  /** The end of the window. */
  now: number;
  /** Asked once about each place that the walk comes to. */
  stopsAt(place: AffectedPosition): boolean;
}

/** Walks from some places to everything downstream that depends on them. */
export async function walkImpact(
  view: View,
  starts: AffectedPosition[],
  settings: WalkSettings,
): Promise<ImpactWalk> {
  const walk: ImpactWalk = { affected: [], unfollowed: [], breaks: [], oneOffs: [], unharmed: [] };
  const isStart = new Set(starts);
  const flows = followFlows<AffectedPosition>(view, 'downstream');

  const follow = async (frontier: AffectedPosition[]): Promise<AffectedPosition[]> => {
    const followed: AffectedPosition[] = [];

    for (const place of frontier)
      (isStart.has(place) || !settings.stopsAt(place) ? followed : walk.unfollowed).push(place);
    for (const place of followed) walk.affected.push(place);

    const steps = (await flows(followed)).filter((step) => isStillThere(step, settings));
    const used = steps.filter(({ via }) => via !== 'none');
    const repeats = await judgeEdges(
      view,
      [...new Set(used.map(({ edge }) => edge))],
      settings.now,
    );

    return steps.flatMap((step) => {
      const certainty = certaintyOf(step, repeats.get(step.edge));

      if (certainty) walk.breaks.push({ ...step, certainty });
      else if (step.via === 'none') walk.unharmed.push(step.edge);
      else if (step.from.variant !== 'failing') walk.oneOffs.push(step.edge);

      return certainty ? after(step, certainty) : [];
    });
  };

  await collect(walkLineage(starts, follow));

  return walk;
}

export function certaintyAt({ variant }: AffectedPosition): Certainty {
  return variant === 'failing' ? 'possible' : variant;
}

function isStillThere(
  { from, edge, to }: FlowStep<AffectedPosition>,
  { redefined }: WalkSettings,
): boolean {
  if (edge.kind === 'VIEW') return !redefined.has(nodeKey(to));
  if (!isAliasEdge(edge) || !isWholeChangedTable(from)) return true;

  // Neither a new name nor the loss of a link does anything to the files.
  return from.change?.kind !== 'rename' && !POINTER_TYPES.includes(from.at.type ?? '');
}

function certaintyOf(
  step: FlowStep<AffectedPosition>,
  repeats: Certainty | undefined,
): Certainty | undefined {
  const { from, edge, to, via } = step;
  if (via === 'none') return undefined;

  const isReplaced = isWholeChangedTable(from) && from.change?.kind !== 'rename';
  const readsTheFiles = isReplaced && to.type?.endsWith('_SHALLOW_CLONE');

  // Dropping an external table leaves its files for the other names.
  const leavesFiles = isReplaced && from.change?.kind === 'drop' && isAliasEdge(edge);

  return weakest(
    certaintyAt(from),
    readsTheFiles ? 'sure' : repeats,
    via === 'unknown' || leavesFiles ? 'possible' : 'sure',
  );
}

function after(
  { from, edge, to, via, pair }: FlowStep<AffectedPosition>,
  certainty: Certainty,
): AffectedPosition[] {
  const next = { node: nodeKey(to), at: to, depth: from.depth + 1 };

  // A view keeps no rows of its own, so it fails at once. A table only stops being refreshed.
  const isView = edge.kind === 'VIEW' && to.type !== 'MATERIALIZED_VIEW';
  const failing: AffectedPosition[] = isView ? [{ ...next, variant: 'failing' }] : [];

  if (from.variant === 'failing') return failing;
  if (pair) return [{ ...next, column: pair.target.toLowerCase(), variant: certainty }, ...failing];

  return [{ ...next, variant: via === 'filter' && !isView ? 'possible' : certainty }];
}

function isWholeChangedTable({ depth, column }: AffectedPosition): boolean {
  return depth === 0 && column === undefined;
}
