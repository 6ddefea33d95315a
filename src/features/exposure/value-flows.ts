import { groupBy, joined } from '../../model/collections.js';
import type { Certainty } from '../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import { fullName } from '../../model/names.js';
import { type ColumnFlow, plainest, type Treatment } from '../../model/treatments.js';
import type { View } from '../../store/schema.js';
import { readTables } from '../inventory/store/tables.js';
import { type FlowStep, followFlows } from '../lineage/column-flow.js';
import type { ActiveEdge } from '../lineage/store/edges.js';
import type { GraphPosition } from '../lineage/walk.js';
import { EdgeStatements } from './edge-statements.js';
import { findOutdatedWrites } from './outdated-writes.js';
import type { PastWrite, PastWrites } from './past-writes.js';
import type { Route } from './spread.js';

type ColumnPosition = GraphPosition & { column: string };

/** One step that a column's values take. */
export interface ValueFlow<From> {
  from: From;
  to: LineageNode;
  /** In lower case. */
  column: string;
  via: Route;
  treatment: Treatment;
  certainty: Certainty;
}

/** A write whose columns are not all known, so that a column of the same name may hold the values. */
interface NamesakeWrite<From> {
  from: From;
  target: string;
  via: Route;
  isCopy: boolean;
  flows: ColumnFlow[];
  /** Not set for a past write. */
  edge?: ActiveEdge;
}

/** Follows the values of columns along lineage and past writes. Use one for each walk. */
export class ValueFlows<From extends ColumnPosition> {
  /** What was written from a followed table, with nothing to show which columns it took. */
  readonly untraced = new Set<string>();
  readonly #view: View;
  readonly #pastWrites: PastWrites;
  readonly #statements: EdgeStatements;
  readonly #followEdges: (frontier: From[]) => Promise<FlowStep<From>[]>;

  constructor(view: View, pastWrites: PastWrites, pause: () => Promise<void>) {
    this.#view = view;
    this.#pastWrites = pastWrites;
    this.#statements = new EdgeStatements(view, pause);
    this.#followEdges = followFlows<From>(view, 'downstream');
  }

  async from(frontier: From[]): Promise<ValueFlow<From>[]> {
    const steps = await this.#followEdges(frontier);
    const edges = steps.flatMap(({ via, edge }) => (via === 'none' ? [] : edge));
    const outdated = await findOutdatedWrites(this.#view, edges);
    await this.#statements.load(edges);

    const positions = groupBy(frontier, ({ node }) => node);
    const pastWrites = await this.#pastWrites.from([...positions.keys()]);
    const writes = this.#namesakeWrites(steps, pastWrites, positions);

    return [
      ...joined(steps, (step) => this.#alongEdge(step, outdated.has(step.edge))),
      ...(await this.#intoTables(writes, outdated)),
    ];
  }

  /** Mappings say where the values go, and the statement what is done to them. It also stands in for mappings. */
  #alongEdge({ from, edge, to, pair }: FlowStep<From>, isOutdated: boolean): ValueFlow<From>[] {
    const stated = this.#statements.of(edge)?.flows.filter(({ source }) => source === from.column);
    const columns = pair ? [pair.target.toLowerCase()] : (stated ?? []).map(({ target }) => target);

    return columns.map((column) => ({
      from,
      to,
      column,
      via: routeOf(edge),
      treatment:
        stated &&
        plainest(stated.flatMap((each) => (each.target === column ? [each.treatment] : []))),
      certainty: isOutdated ? 'possible' : 'sure',
    }));
  }

  #namesakeWrites(
    steps: FlowStep<From>[],
    pastWrites: PastWrite[],
    positions: Map<string, From[]>,
  ): NamesakeWrite<From>[] {
    const pairOf = ({ from, to }: FlowStep<From>): string => `${from.node}\0${nodeKey(to)}`;
    const unclear = steps.filter((step) => this.#isUnclear(step));

    const remembered = groupBy(pastWrites, ({ source, target }) => `${source}\0${target}`);
    const traced = new Set(
      remembered.size > 0 ? steps.filter((step) => !this.#isUnclear(step)).map(pairOf) : [],
    );

    const ofEdges = unclear
      .filter((step) => !remembered.get(pairOf(step))?.some(({ isCopy }) => isCopy))
      .map(({ from, to, edge }) => {
        this.untraced.add(to.name);

        const flows = this.#statements.of(edge)?.flows ?? [];

        return { from, target: nodeKey(to), via: routeOf(edge), isCopy: false, flows, edge };
      });

    const ofPast = pastWrites
      .filter(({ source, target, isCopy }) => isCopy || !traced.has(`${source}\0${target}`))
      .flatMap((write) => (positions.get(write.source) ?? []).map((from) => ({ ...write, from })));

    return [...ofPast, ...ofEdges];
  }

  #isUnclear({ via, edge }: FlowStep<From>): boolean {
    const isUnmapped = via === 'unknown' || (via === 'filter' && edge.columns.length === 0);

    return isUnmapped && !this.#statements.of(edge)?.isComplete;
  }

  async #intoTables(
    writes: NamesakeWrite<From>[],
    outdated: Set<ActiveEdge>,
  ): Promise<ValueFlow<From>[]> {
    const tables = await readTables(
      this.#view,
      writes.map(({ target }) => target),
    );

    return writes.flatMap(({ from, target, via, isCopy, flows, edge }) => {
      const table = tables.get(target);
      if (table === undefined) return [];

      const to: LineageNode = { name: fullName(table.name), kind: 'table', type: table.type };
      const flow = { from, to, via, treatment: undefined };

      const known = flows
        .filter(({ source }) => source === from.column)
        .map(
          ({ target: column, treatment }): ValueFlow<From> => ({
            ...flow,
            column,
            treatment,
            certainty: edge && outdated.has(edge) ? 'possible' : 'sure',
          }),
        );

      const hasNamesake =
        table.columns?.some(({ name }) => name.toLowerCase() === from.column) &&
        !flows.some((each) => each.target === from.column);

      return hasNamesake
        ? [...known, { ...flow, column: from.column, certainty: isCopy ? 'sure' : 'possible' }]
        : known;
    });
  }
}

function routeOf({ kind }: ActiveEdge): Route {
  if (kind === 'COPY') return 'alias';

  return kind === 'VIEW' ? 'view' : 'write';
}
