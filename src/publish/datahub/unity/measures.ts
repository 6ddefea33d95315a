import { columnSpelling } from '../../../features/lineage/sql-reading.js';
import { groupBy } from '../../../model/collections.js';
import type { Upstream } from '../upstream-lineage.js';
import type { DatasetDetails } from './facts.js';

/**
 * A metric view's edges, plus those from each measure to the measures that name it with MEASURE().
 * A column that reaches a measure through another measure loses its direct edge to it.
 */
export function throughMeasures(
  urn: string,
  { table, metricView, lineage }: DatasetDetails,
): Upstream[] {
  const references = (metricView?.fields ?? []).flatMap(({ name, measures }) =>
    measures.map((measure) => ({
      source: columnSpelling(measure, table),
      target: columnSpelling(name, table),
    })),
  );
  const partsOf = groupBy(references, ({ target }) => target);

  const direct = lineage.inflows.map((inflow) => {
    const feeds = (column: string, field: string): boolean =>
      inflow.columns.some(({ source, target }) => source === column && target === field);

    const columns = inflow.columns.filter(
      ({ source, target }) => !partsOf.get(target)?.some((part) => feeds(source, part.source)),
    );

    return { ...inflow, columns };
  });

  return [...direct, { dataset: urn, manner: 'measure', columns: references }];
}
