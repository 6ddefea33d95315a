import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import type { Column, ColumnTag } from '../../model/inventory.js';
import { nameOfEnd } from '../../model/lineage.js';
import type { MetricField, MetricView } from '../../model/metric-views.js';

const ReportedMetricField = z.object({
  name: z.string(),
  expr: z.string().nullable(),
  description: z.string().nullable(),
  tags: z.array(z.string()),
  from_columns: z.array(z.string()).describe('Each as `table.column`.'),
  from_measures: z.array(z.string()),
});

export type ReportedMetricField = z.infer<typeof ReportedMetricField>;

export const MetricViewReport = z.object({
  materialized: z.boolean(),
  dimensions: z.array(ReportedMetricField),
  measures: z.array(ReportedMetricField),
});

export type MetricViewReport = z.infer<typeof MetricViewReport>;

export function reportMetricView(view: MetricView): MetricViewReport {
  const mappings = (view.reading?.inputs ?? []).flatMap(({ end, columns }) =>
    columns.map(({ source, target }) => ({
      from: `${nameOfEnd(end)}.${source}`,
      to: target.toLowerCase(),
    })),
  );
  const byField = groupBy(mappings, ({ to }) => to);

  const ofKind = (kind: MetricField['kind']): ReportedMetricField[] =>
    view.fields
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
    materialized: view.isMaterialized,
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
