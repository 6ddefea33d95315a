import type { SqlPolicy } from '../../model/definitions.js';
import type { Table } from '../../model/inventory.js';
import { type MetricView, type MetricViewText, ownProperties } from '../../model/metric-views.js';
import { fullName } from '../../model/names.js';
import { countedWarning, type Note, warning } from '../../model/notes.js';
import { keptText } from '../../sql/mask.js';
import { digest } from '../../text/digest.js';
import { columnSpelling, type SqlContext, toInputs } from '../lineage/sql-reading.js';
import { traceConditions, traceFields } from './fields.js';
import { applySqlPolicyToYaml } from './masking.js';
import { specProperties } from './properties.js';
import { MetricViewSources } from './sources.js';
import { joinsOf, parseSpec, unwrapped } from './spec.js';

export interface Extraction {
  metricView: MetricView;
  notes: Note[];
}

export async function toMetricView(
  table: Table,
  text: MetricViewText,
  context: SqlContext,
  policy: SqlPolicy,
): Promise<Extraction> {
  const yaml = unwrapped(text.yaml);
  const parsed = parseSpec(yaml);
  const own = ownProperties(policy, text.properties);

  if ('problem' in parsed) {
    const message = `The YAML of the metric view ${fullName(table.name)} ${parsed.problem}. It is kept without dimensions and measures.`;

    return {
      metricView: { ...NOTHING_KNOWN, yaml: policy === 'whole' ? yaml : null, properties: own },
      notes: [warning('metric_view_broken', message)],
    };
  }

  const { spec } = parsed;
  const { catalog, schema } = table.name;
  const sources = new MetricViewSources({ ...context, catalog, schema });

  const joins = joinsOf(spec.joins);
  const main = await sources.open({ name: 'source', source: spec.source, joins });
  const traced = await traceFields(spec, main, table);
  const gaps = traced.filter(({ hasGap }) => hasGap).length;

  const keptYaml = applySqlPolicyToYaml(yaml, policy);
  const kept = keptYaml === yaml ? parsed : parseSpec(keptYaml);
  const { properties, notes } =
    'spec' in kept
      ? specProperties({ ...kept.spec, version: spec.version })
      : { properties: {}, notes: [] };

  const outputs = traced.map(({ name, from }) => ({ name: columnSpelling(name, table), from }));
  const conditions = await traceConditions(spec.filter, joins, main);
  const used = [...outputs.flatMap(({ from }) => from), ...conditions, ...sources.used];

  return {
    metricView: {
      yaml: policy === 'none' ? null : keptYaml,
      description: spec.comment || null,
      isMaterialized:
        spec.materialization === 'materialized' || typeof spec.materialization === 'object',
      fields: traced.map(({ from: _, hasGap: __, expression, ...field }) => ({
        ...field,
        expression: expression && keptText(expression, policy),
      })),
      properties: { ...own, ...properties },
      reading: {
        textId: digest(keptYaml),
        inputs: toInputs([...sources.places.keys()], outputs, sources.places, used),
        // A field that was not traced may read some other table, in a subquery.
        hasAllTables: sources.hasAllTables && gaps === 0,
        hasAllColumns: sources.hasAllTables && gaps === 0,
      },
    },
    notes: [
      ...notes,
      countedWarning(
        'metric_view_source_unplaced',
        Number(!sources.hasAllTables),
        'metric view',
        'with a source that could not be placed, for which recorded lineage stands in.',
      ),
      countedWarning(
        'metric_view_field_untraced',
        gaps,
        'field',
        'of metric views, not wholly traced to columns.',
      ),
    ].filter(({ count }) => count > 0),
  };
}

export const NOTHING_KNOWN: MetricView = {
  yaml: null,
  description: null,
  isMaterialized: false,
  fields: [],
  properties: {},
  reading: null,
};
