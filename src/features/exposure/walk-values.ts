import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { type Certainty, weakest } from '../../model/consumers.js';
import type { Tag } from '../../model/inventory.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import { inSequence, type Treatment } from '../../model/treatments.js';
import { EVERYBODY, type PrincipalSet } from '../access/principal-sets.js';
import type { Protection } from './protections.js';
import type { Route } from './spread.js';
import type { ValueFlow, ValueFlows } from './value-flows.js';

/** What is known of a column with a sensitive tag. */
export interface TaggedSource {
  id: number;
  /** As its table spells it. */
  column: string;
  tags: Tag[];
  readers: PrincipalSet;
  isAccessComplete: boolean;
  protections: Protection[];
}

/** A column that holds the values of a source. */
export interface HoldingColumn {
  at: LineageNode;
  node: string;
  /** In lower case. */
  column: string;
  source: TaggedSource;
  /** Neither is set at the source. */
  previous?: HoldingColumn;
  via?: Route;
  treatment: Treatment;
  certainty: Certainty;
  /** Those that apply to whoever reads it. */
  protections: Protection[];
  /** Tells apart the holders of one column, for `followFlows`. */
  variant: string;
}

export interface WalkContext {
  flows: ValueFlows<HoldingColumn>;
  protectionsOf(node: string, column: string): Protection[];
  /** A tagged column is a source itself, so the walk does not go on through it. */
  isTagged(node: string, column: string): boolean;
  pause(): Promise<void>;
}

const TABLES_PER_STEP = 1000;

/**
 * Every column that the values of some sources reach, nearest first. Thousands of sources can reach one
 * column, so a source goes on from it only if it shuts out a reader whom all the earlier ones let in.
 */
export async function walkValues(
  sources: HoldingColumn[],
  context: WalkContext,
): Promise<HoldingColumn[]> {
  const letInByAll = new Map<string, PrincipalSet>();
  const reached: HoldingColumn[] = [];

  const addsSomething = (holder: HoldingColumn): boolean => {
    const { node, column, source } = holder;
    const key = `${node}\0${column}\0${conditionOf(holder)}`;
    const earlier = letInByAll.get(key);
    const now = (earlier ?? EVERYBODY) & source.readers;

    letInByAll.set(key, now);

    return now !== earlier;
  };

  for (let frontier = sources; frontier.length > 0; ) {
    const next: HoldingColumn[] = [];
    const byTable = [...groupBy(frontier, ({ node }) => node).values()];

    for (const batch of chunk(byTable, TABLES_PER_STEP)) {
      for (const flow of await context.flows.from(batch.flat())) {
        const holder = after(flow, context);
        if (holder.treatment === 'counted' || !addsSomething(holder)) continue;

        holder.variant = `${holder.source.id} ${conditionOf(holder)}`;
        reached.push(holder);
        if (!context.isTagged(holder.node, holder.column)) next.push(holder);
      }

      await context.pause();
    }

    frontier = next;
  }

  return reached;
}

/** The source's protections that do not apply here. */
export function lostProtections({ source, protections }: HoldingColumn): Protection[] {
  return source.protections.filter((protection) => !protections.includes(protection));
}

function conditionOf({ treatment, certainty, protections, source }: HoldingColumn): string {
  return `${treatment} ${certainty} ${source.protections} ${protections}`;
}

function after(
  { from, to, column, via, treatment, certainty }: ValueFlow<HoldingColumn>,
  { protectionsOf }: WalkContext,
): HoldingColumn {
  const node = nodeKey(to);

  // A view reads its table each time, through the table's masks and filters.
  const inherited = via === 'view' && to.type !== 'MATERIALIZED_VIEW' ? from.protections : [];

  return {
    at: to,
    node,
    column,
    source: from.source,
    previous: from,
    via,
    treatment: inSequence(from.treatment, treatment),
    certainty: weakest(from.certainty, certainty) ?? 'possible',
    protections: from.source.protections.filter(
      (each) => inherited.includes(each) || protectionsOf(node, column).includes(each),
    ),
    variant: '',
  };
}
