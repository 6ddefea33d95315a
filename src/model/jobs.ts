import type { ReportedEnd } from './lineage.js';

/** A Glue job. The values of its arguments can hold passwords, and are not kept. */
export interface GlueJob {
  name: string;
  description: string | null;
  role: string | null;
  createdAt: number | null;
  updatedAt: number | null;
  scriptLocation: string | null;
  nodes: JobNode[];
  /** Set where `nodes` is a visual job's graph: what Glue makes of its script, if that was asked. */
  scriptNodes?: JobNode[];
  /** Kept only on request, and only if it gives no graph. */
  script?: string;
}

export interface JobNode {
  id: string;
  type: string;
  role: 'source' | 'transform' | 'sink';
  /** The ids of the nodes that feed it. */
  inputs: string[];
  /** What a source or a SQL transform reads, or a sink writes. */
  ends: ReportedEnd[];
  /** Its connection could not be read, so what it names is as an earlier run found it. */
  isUnresolved?: true;
  sql?: string;
  /** That of `sql`, if it is a remote database's. */
  dialect?: string;
  /** A remote table's name as the job writes it, if that is not in lower case. */
  spelling?: string;
  /** The database that runs `sql`, for a source that reads a query's result. */
  database?: RemoteDatabase;
  /** A transform's arguments, as they were written. */
  arguments?: Record<string, string>;
}

export interface RemoteDatabase {
  platform: string;
  instance?: string;
  env?: string;
  name: string | null;
}
