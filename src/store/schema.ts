import type { Generated, Kysely } from 'kysely';
import type { InventoryKind } from '../model/inventory.js';
import type { ObservationKind, ObservationOrigin } from '../model/lineage.js';
import type { Note } from '../model/notes.js';
import type { PublishStatus } from '../model/publishing.js';
import type { RunStatus, StepName } from '../model/run.js';

// Each table is created by a migration and declared once here. Rollback, pruning, forgetting a
// source, transferring one and copying the store all follow from these declarations.

/** JSON text. Only lakemap writes the store, so it is not validated when read. */
type Json = string;

/** SQLite cannot bind a boolean. */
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

interface TableTraits {
  /**
   * When a row is deleted.
   * - `history`: once it was closed before the oldest run that is kept.
   * - `detections`: also once no kept run can see it, since `detect` can make many versions.
   * - `latest`: once it is closed and no reader is in an older run. Such rows change too often to keep.
   * - `progress`: when its run commits or is rolled back.
   * - `report`: together with its run.
   * - `own rules`: never by the engine.
   */
  retention: 'history' | 'detections' | 'latest' | 'progress' | 'report' | 'own rules';
  /**
   * Rows belong to the source in their `source` column, and are closed when it is forgotten. Its
   * `facts` also pass to a source that replaces it, whereas its `status` does not.
   */
  ofSource?: 'facts' | 'status';
  /** The `statement_id` column keeps a row of `statement` from being deleted. */
  citesStatements?: true;
  /** It has rows from the moment that a store is created. */
  isSeeded?: true;
}

/** `columns` is never set. It only carries their types. */
function table<Columns = unknown>(traits: TableTraits): TableTraits & { columns?: Columns } {
  return traits;
}

/** These have the columns of `Versioned`, besides their own. */
const VERSIONED = {
  source: table({ retention: 'history' }),
  scope: table<{ source: string }>({ retention: 'history', ofSource: 'status' }),
  watermark: table<{ source: string }>({ retention: 'latest', ofSource: 'status' }),
  inventory: table<{
    source: string;
    kind: InventoryKind;
    /** The key of the catalog. */
    scope: string;
    full_name: string;
    table_type: string | null;
    column_count: number | null;
    location: string | null;
    owner: string | null;
  }>({ retention: 'history', ofSource: 'facts' }),
  observation: table<{
    source: string;
    kind: ObservationKind;
    origin: ObservationOrigin;
    /** The nodes that its ends resolve to. An activity has no `from_node`. */
    from_node: string;
    to_node: string;
    by_path: Bit;
    oldest_seen: number;
    newest_seen: number;
    statement_id: string | null;
  }>({ retention: 'latest', ofSource: 'facts', citesStatements: true }),
  edge: table<{
    from_node: string;
    to_node: string;
    tables_only: Bit;
    to_view: Bit;
    column_count: number;
  }>({ retention: 'history' }),
  edge_activity: table<{ statement_id: string | null }>({
    retention: 'latest',
    citesStatements: true,
  }),
  edge_statement: table<{ statement_id: string }>({ retention: 'history', citesStatements: true }),
  precomputed: table({ retention: 'latest' }),
  usage: table<{
    source: string;
    kind: 'table' | 'query' | 'day' | 'coverage';
    /** A table's key, a query's fingerprint, or else the source. */
    subject: string;
    reads: number;
    statement_id: string | null;
  }>({ retention: 'latest', ofSource: 'facts', citesStatements: true }),
  /** Tables with the same identity are the same data. */
  alias: table<{ identity: string }>({ retention: 'history' }),
  duplicate_group: table<{ group_id: number; summary: Json }>({ retention: 'detections' }),
  schema_pair: table<{ thousandths: number }>({ retention: 'detections' }),
};

const UNVERSIONED = {
  meta: table<{ name: string; value: string }>({ retention: 'own rules', isSeeded: true }),
  /** It always has exactly one row. */
  lease: table<{ epoch: number; holder: Json | null; config_hash: string | null }>({
    retention: 'own rules',
    isSeeded: true,
  }),
  run: table<{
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
  }>({ retention: 'own rules' }),
  probe: table<{ run: number; source: string; body: Json }>({ retention: 'progress' }),
  checkpoint: table<{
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
  }>({ retention: 'progress' }),
  /** What one step of a run leaves for a later one. */
  spool: table<{ run: number; list: string; key: string; body: Json }>({ retention: 'progress' }),
  /** The ids of the rows that a run or a publication has seen again, a page of them in each row. */
  seen: table<{ owner: string; list: string; ids: Json }>({ retention: 'own rules' }),
  step: table<{
    run: number;
    name: StepName;
    elapsed_ms: number;
    touched_at: number;
    rows: number;
    requests: number;
    waiting: string | null;
  }>({ retention: 'report' }),
  note: table<{
    run: number;
    id: string;
    step: StepName | null;
    source: string | null;
    level: Note['level'];
    code: string;
    message: string;
    unit: string | null;
    count: number;
  }>({ retention: 'report' }),
  unsent_alerts: table<{ run: number; error: string | null; body: Json }>({ retention: 'report' }),
  statement: table<{ id: string; body: Json }>({ retention: 'own rules' }),
  /** People write these, and no run does. */
  dismissal: table<{ id: string; body: Json }>({ retention: 'own rules' }),
  decision: table<{ id: string; body: Json }>({ retention: 'own rules' }),
  /** `verify` writes these, outside any run. */
  row_check: table<{ id: string; body: Json }>({ retention: 'own rules' }),
  /** It has at most one row, for the latest. */
  verification: table<{ id: string; execution: string; body: Json }>({ retention: 'own rules' }),
  verification_pair: table<{ position: number; body: Json; result: Json | null }>({
    retention: 'own rules',
  }),
  own_scan: table<{ id: string; body: Json }>({ retention: 'own rules' }),
  publication: table<{
    id: Generated<number>;
    sink: string;
    run: number;
    status: PublishStatus;
    page: number;
    workflow: string;
    body: Json;
  }>({ retention: 'own rules' }),
  /** What servers have accepted. It describes a server rather than a run, so it has no versions. */
  ledger: table<{
    id: Generated<number>;
    slot: string;
    source: string;
    sink: string;
    publication: number;
    body: Json;
  }>({ retention: 'own rules' }),
};

type ColumnsOf<Declared> = Declared extends { columns?: infer Columns } ? Columns : never;

export type VersionedTable = keyof typeof VERSIONED;

export type Tables = {
  [Name in VersionedTable]: Versioned & ColumnsOf<(typeof VERSIONED)[Name]>;
} & { [Name in keyof typeof UNVERSIONED]: ColumnsOf<(typeof UNVERSIONED)[Name]> };

/** The store, or a transaction on it. */
export type Db = Kysely<Tables>;

/** The store as one run left it. For the run in progress, it is the store as it stands so far. */
export interface View {
  db: Db;
  run: number;
}

export const VERSIONED_TABLES = Object.keys(VERSIONED) as VersionedTable[];

/** The names of the tables that have these traits. With none, of every table. */
export function tablesWith(traits: Partial<TableTraits> = {}): string[] {
  const wanted = Object.entries(traits) as [keyof TableTraits, unknown][];

  return Object.entries({ ...VERSIONED, ...UNVERSIONED })
    .filter(([, declared]) => wanted.every(([trait, value]) => declared[trait] === value))
    .map(([name]) => name);
}

/** The store as if every table had these columns, for a statement that serves several tables. */
export function withColumns<Columns>(db: Db): Kysely<Record<string, Columns>> {
  return db as unknown as Kysely<Record<string, Columns>>;
}
