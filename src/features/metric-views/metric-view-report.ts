import { groupBy } from '../../model/collections.js';
import type { Column, ColumnTag } from '../../model/inventory.js';
import { nameOfEnd } from '../../model/lineage.js';
import type { MetricField, MetricView } from '../../model/metric-views.js';

export interface ReportedMetricField {
  name: string;
  expr: string | null;
  description: string | null;
  tags: string[];
  /** Each as `table.column`. */
  from_columns: string[];
  from_measures: string[];
}

export interface MetricViewReport {
  materialized: boolean;
  dimensions: ReportedMetricField[];
  measures: ReportedMetricField[];
}

export function reportMetricView({
  isMaterialized,
  fields,
  reading,
}: MetricView): MetricViewReport {
  const mappings = (reading?.inputs ?? []).flatMap(({ end, columns }) =>
    columns.map(({ source, target }) => ({
      from: `${nameOfEnd(end)}.${source}`,
      to: target.toLowerCase(),
    })),
  );
  const byField = groupBy(mappings, ({ to }) => to);

  const ofKind = (kind: MetricField['kind']): ReportedMetricField[] =>
    fields
      .filter((field) => field.kind === kind)
      .map(({ name, expression, description, tags, measures }) => ({
        name,
        expr: expression,
        description,
        tags,
        from_columns: (byField.get(name.toLowerCase()) ?? []).map(({ from }) => from),
        from_measures: measures,
      }));

  return {
    materialized: isMaterialized,
    dimensions: ofKind('dimension'),
    measures: ofKind('measure'),
  };
}

export function fieldTags(metricView: MetricView | undefined): ColumnTag[] {
  return (metricView?.fields ?? []).flatMap(({ name: column, tags }) =>
    tags.map((name) => ({ column, name, value: null })),
  );
}

/** The YAML's description of a field wins over the catalog's. */
export function describedBy(metricView: MetricView | undefined, column: Column): Column {
  const field = metricView?.fields.find(
    ({ name }) => name.toLowerCase() === column.name.toLowerCase(),
  );

  return { ...column, comment: field?.description ?? column.comment };
}
