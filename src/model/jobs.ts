import type { ReportedEnd } from './lineage.js';

/** A Glue job. The values of its arguments are not kept, since they can contain passwords. */
export interface GlueJob {
  name: string;
  description: string | null;
  role: string | null;
  createdAt: number | null;
  updatedAt: number | null;
  scriptLocation: string | null;
  nodes: JobNode[];
  /** For a visual job, the graph that Glue derives from its script, if that was requested. */
  scriptNodes?: JobNode[];
  /** Kept only if the config asks, and only if it yields no graph. */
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
  /** Its connection could not be read, so its ends are those that an earlier run found. */
  isUnresolved?: true;
  sql?: string;
  /** The dialect of `sql`, if a remote database runs it. */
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
