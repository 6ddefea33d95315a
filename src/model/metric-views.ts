import type { Properties } from './columns.js';
import type { ParsedDefinition, SqlPolicy } from './definitions.js';

/** The session's settings, which are some 150 keys and the same on every view. */
const SPARK_SETTING = 'view.sqlConfig.spark.';

export interface MetricField {
  name: string;
  kind: 'dimension' | 'measure';
  expression: string | null;
  description: string | null;
  tags: ('Dimension' | 'Measure' | 'Window Measure')[];
  /** The measures that it names with MEASURE(), as they spell themselves. */
  measures: string[];
}

export interface MetricView {
  yaml: string | null;
  description: string | null;
  isMaterialized: boolean;
  fields: MetricField[];
  properties: Properties;
  /** Null when the YAML is broken. */
  reading: ParsedDefinition | null;
}

/** What a source gives when asked for one metric view. */
export interface MetricViewText {
  yaml: string;
  properties?: Properties;
}

/** The properties worth storing. Databricks repeats parts of the spec among them, SQL included. */
export function ownProperties(policy: SqlPolicy, properties: Properties = {}): Properties {
  const dropped = policy === 'whole' ? [SPARK_SETTING] : [SPARK_SETTING, 'metric_view.'];

  return Object.fromEntries(
    Object.entries(properties).filter(([key]) => !dropped.some((prefix) => key.startsWith(prefix))),
  );
}
