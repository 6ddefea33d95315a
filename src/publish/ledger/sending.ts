import type { IdSet } from '../../store/id-set.js';
import type { Db } from '../../store/schema.js';
import type { PublicationScope } from '../scope.js';
import type { Sink } from '../sink.js';
import type { SinkConfig } from '../sink-config.js';
import type { ServerHealth } from './health.js';
import type { PublicationTally } from './tally.js';

/** What is published, and where to. A dry run needs no more. */
export interface PublishTarget {
  db: Db;
  config: SinkConfig;
  sink: Sink;
  scope: PublicationScope;
}

/** The state of one attempt at a publication. */
export interface Sending extends PublishTarget {
  tally: PublicationTally;
  health: ServerHealth;
  /** For a sink that holds everything: the keys that this attempt has given it. */
  written: Set<string>;
  /** The ids of the ledger's entries whose records this publication has listed. */
  seen: IdSet;
}
