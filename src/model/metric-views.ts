import type { ParsedDefinition } from './definitions.js';
import type { Properties } from './inventory.js';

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
