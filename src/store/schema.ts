import type { Generated, Kysely } from 'kysely';
import type { InventoryKind } from '../model/inventory.js';
import type { EdgeOrigin, ObservationKind } from '../model/lineage.js';
import type { Note } from '../model/notes.js';
import type { PublishStatus } from '../model/publishing.js';
import type { RunStatus, StepName } from '../model/run.js';

/** JSON text. The store is only ever written by us, so it is trusted when read. */
type Json = string;

/** SQLite binds no booleans. */
type Bit = 0 | 1;

/** A row that was true from the run that opened it until the run that closed it. */
export interface Versioned {
  id: Generated<number>;
  opened_run: number;
  closed_run: number | null;
  key: string;
  hash: string;
  body: Json;
}

export interface VersionedTables {
  source: Versioned;
  scope: Versioned & { source: string };
  watermark: Versioned & { source: string };
  inventory: Versioned & {
    source: string;
    kind: InventoryKind;
    /** The key of the catalog. */
    scope: string;
    full_name: string;
    table_type: string | null;
    column_count: number | null;
    location: string | null;
  };
  observation: Versioned & {
    source: string;
    kind: ObservationKind;
    origin: EdgeOrigin;
    /** Where the raw ends last resolved to. Rewritten in place, and used only for grouping. */
    from_node: string;
    to_node: string;
    by_path: Bit;
    oldest_seen: number;
    statement_id: string | null;
  };
  edge: Versioned & { from_node: string; to_node: string; tables_only: Bit; column_count: number };
  edge_activity: Versioned & { statement_id: string | null };
  table_activity: Versioned & { consumers: number };
  usage: Versioned & {
    source: string;
    kind: 'table' | 'query' | 'day' | 'coverage';
    /** A table's key, a query's fingerprint, or else the source. */
    subject: string;
    reads: number;
    statement_id: string | null;
  };
  /** Tables with one identity are the same data. */
  alias: Versioned & { identity: string };
  duplicate_group: Versioned & { group_id: number; summary: Json };
  schema_pair: Versioned & { thousandths: number };
}

export interface Tables extends VersionedTables {
  meta: { name: string; value: string };
  /** One row, always. */
  lease: { epoch: number; holder: Json | null; config_hash: string | null };
  run: {
    id: number;
    status: RunStatus;
    reads_hash: string;
    plan: Json;
    holder: Json;
    started_at: number;
    finished_at: number | null;
    resumes: number;
    error: string | null;
    counts: Json | null;
  };
  probe: { run: number; source: string; body: Json };
  checkpoint: {
    run: number;
    id: string;
    step: StepName;
    source: string;
    shard: string;
    position: number;
    task: Json;
    state: 'pending' | 'done' | 'split' | 'unread';
    page: number;
    cursor: Json | null;
    problem: string | null;
  };
  /** Ids of earlier rows that this run met again, a page's worth to a row. */
  seen: { run: number; list: string; ids: Json };
  /** What one step of a run leaves for a later one. It goes when the run ends. */
  spool: { run: number; list: string; key: string; body: Json };
  step: {
    run: number;
    name: StepName;
    elapsed_ms: number;
    touched_at: number;
    rows: number;
    requests: number;
    waiting: string | null;
  };
  note: {
    run: number;
    id: string;
    step: StepName | null;
    source: string | null;
    level: Note['level'];
    code: string;
    message: string;
    unit: string | null;
    count: number;
  };
  statement: { id: string; body: Json };
  /** People write these, and no run does. */
  dismissal: { id: string; body: Json };
  publication: {
    id: Generated<number>;
    sink: string;
    run: number;
    status: PublishStatus;
    page: number;
    workflow: string;
    body: Json;
  };
  /** What servers have accepted. It tells of them and not of a run, so it has no versions. */
  ledger: {
    id: Generated<number>;
    slot: string;
    source: string;
    sink: string;
    publication: number;
    body: Json;
  };
  ledger_met: { publication: number; ids: Json };
}

/** The store, or a transaction on it. */
export type Db = Kysely<Tables>;

/** The store as one run left it. For the run in progress, that is as it stands so far. */
export interface View {
  db: Db;
  run: number;
}
