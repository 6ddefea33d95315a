import type { JobNode } from '../../../model/jobs.js';

/** A source or sink as a graph describes it, before any connection is looked up. */
export type JobEndpoint =
  | { kind: 'catalog'; database: string; table: string; catalogId?: string }
  | { kind: 's3'; paths: string[] }
  | {
      kind: 'service';
      platform: string;
      datasets: { name: string; instance?: string | undefined }[];
    }
  | JdbcEndpoint;

export interface JdbcEndpoint {
  kind: 'jdbc';
  engine?: string;
  url?: string;
  connection?: string;
  database?: string;
  /** A table's name, or a query. */
  table: string;
}

export interface JobGraphNode extends Omit<JobNode, 'ends' | 'database'> {
  /** Undefined for a transform, and for a source or sink that is not understood. */
  endpoint?: JobEndpoint;
}
