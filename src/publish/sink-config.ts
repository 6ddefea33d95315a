import type { ConfigFile } from '../config/config-file.js';
import type { KeyPath } from '../config/validate.js';
import type { Transformers } from './datahub/transformers/transformer.js';

/** What the settings of every type of sink have. */
export interface SinkDestination {
  type: string;
  /** Where its records go. The ledger starts again if this changes, so it holds no credential. */
  place: string[];
  secrets: (string | undefined)[];
}

export type SinkConfig<Settings = SinkDestination> = Settings & {
  /** What people call it. */
  name: string;
  /** What the ledger calls it. */
  id: string;
};

/** The keys of a recipe that only DataHub's sinks use. It keeps the name and the run's id beside each aspect. */
export interface Pipeline {
  name?: string | undefined;
  runId?: string | undefined;
  transformers: Transformers;
}

export interface SinkContext {
  file: ConfigFile;
  /** Where the sink's `config` is in the file. */
  at: KeyPath;
  pipeline: Pipeline;
}
