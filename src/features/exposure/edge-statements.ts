import { uniqBy } from 'es-toolkit/array';
import type { Table } from '../../model/inventory.js';
import { nodeKey } from '../../model/lineage.js';
import { parseTableName } from '../../model/names.js';
import { METRIC_VIEW_TYPE } from '../../model/table-types.js';
import type { ColumnFlow } from '../../model/treatments.js';
import { analyser } from '../../sql/analyser.js';
import { mayTreatValues } from '../../sql/treating-functions.js';
import type { View } from '../../store/schema.js';
import { readRecordsOf } from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import { readFlows } from '../lineage/statement-flows.js';
import { type ActiveEdge, withSql } from '../lineage/store/edges.js';

/** What an edge's SQL says of the columns of its source. */
export interface StatedFlows {
  flows: ColumnFlow[];
  isComplete: boolean;
}

/** Parses an edge's SQL where that can tell more than its mappings do, and only once. */
export class EdgeStatements {
  readonly #view: View;
  readonly #pause: () => Promise<void>;
  readonly #parsed = new Map<string, StatedFlows | undefined>();

  constructor(view: View, pause: () => Promise<void>) {
    this.#view = view;
    this.#pause = pause;
  }

  async load(edges: ActiveEdge[]): Promise<void> {
    const unseen = uniqBy(edges.filter(hasText), keyOf).filter(
      (edge) => !this.#parsed.has(keyOf(edge)),
    );

    for (const edge of await withSql(this.#view, unseen)) {
      this.#parsed.set(keyOf(edge), await this.#parse(edge, edge.sql));
      await this.#pause();
    }
  }

  /** Undefined if its SQL is unknown, is not understood, or adds nothing. */
  of(edge: ActiveEdge): StatedFlows | undefined {
    return hasText(edge) ? this.#parsed.get(keyOf(edge)) : undefined;
  }

  async #parse(edge: ActiveEdge, sql: string | null): Promise<StatedFlows | undefined> {
    const isMapped = edge.columns.length > 0 && !edge.hasUnknownColumns;
    if (sql !== null && isMapped && !mayTreatValues(sql)) return undefined;

    const target = (await readTables(this.#view, [nodeKey(edge.target)])).get(nodeKey(edge.target));
    if (target?.type === METRIC_VIEW_TYPE) return this.#ofMetricView(edge, target);

    const source = parseTableName(edge.source.name);
    const parsed = sql && target && source && (await readFlows(this.#view, sql, target, [source]));
    if (!parsed) return undefined;

    return { ...parsed, flows: parsed.bySource.get(nodeKey(edge.source)) ?? [] };
  }

  async #ofMetricView({ columns }: ActiveEdge, { name }: Table): Promise<StatedFlows> {
    const [record] = await readRecordsOf(this.#view, 'metric_views', name);
    const flows: ColumnFlow[] = [];

    for (const { source, target } of columns) {
      const field = record?.content.fields.find((each) => each.name === target);
      const analysis = field?.expression ? await analyser.names(field.expression) : undefined;
      const treatment = analysis && 'result' in analysis ? analysis.result.treatment : undefined;

      flows.push({ source: source.toLowerCase(), target: target.toLowerCase(), treatment });
    }

    return { flows, isComplete: false };
  }
}

function hasText({ statementId, target }: ActiveEdge): boolean {
  return statementId !== null || target.type === METRIC_VIEW_TYPE;
}

function keyOf({ source, target }: ActiveEdge): string {
  return `${nodeKey(source)}\0${nodeKey(target)}`;
}
