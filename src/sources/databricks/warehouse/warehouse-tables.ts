import { difference } from 'es-toolkit/array';
import { raw, type Sql } from 'sql-template-tag';
import { collect } from '../../../model/collections.js';
import { isKind, type LakemapError } from '../../../model/errors.js';
import { splitName } from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import { MEMBERSHIP_COLUMNS } from '../../../model/principals.js';
import { UNKNOWN_PRINCIPAL } from '../../../model/probe.js';
import { REFRESH_SNAPSHOT, type SnapshotAge } from '../../../model/snapshots.js';
import { grantsToRead, locate, quoteName } from '../admin-sql.js';
import type { WarehouseConfig } from '../config/settings.js';
import { byOtherName, neededColumns, type RelationName, relation } from '../relations.js';
import { surveySnapshot } from '../snapshot/snapshot-survey.js';
import { KeepsFailing, TooSlow } from '../statement-faults.js';
import type {
  RelationStatus,
  RelationStatuses,
  Row,
  SystemTableProbe,
  SystemTables,
} from '../system-tables.js';
import { type ConnectionParts, WarehouseConnection } from './connection.js';

/** If one of these does not exist, it counts as unreadable. Any other is simply not offered. */
const EXPECTED: RelationName[] = [
  'tables',
  'columns',
  'table_lineage',
  'column_lineage',
  'query_history',
];

/** The system tables of a workspace, or an admin's snapshot of them, read through a SQL warehouse. */
export class WarehouseTables implements SystemTables {
  readonly isLive: boolean;
  readonly hasStructs = true;
  snapshot: SnapshotAge | undefined;
  readonly #source: WarehouseConfig;
  readonly #connection: WarehouseConnection;

  constructor(source: WarehouseConfig, parts: ConnectionParts) {
    this.isLive = source.snapshotSchema === undefined;
    this.#source = source;
    this.#connection = new WarehouseConnection(source, parts);
  }

  nameOf(name: RelationName): string {
    return quoteName(this.#locate(name));
  }

  async survey(wanted: RelationName[]): Promise<SystemTableProbe> {
    const now = Date.now();
    const [identity] = await this.#all('SELECT current_user() AS principal');
    const principal = String(identity?.principal ?? UNKNOWN_PRINCIPAL);

    const relations: RelationStatuses = {};
    const notes: Note[] = [];

    for (const name of wanted) {
      const status = await (name === 'group_membership'
        ? this.#probeMembership(principal)
        : this.#probe(name, principal));
      relations[name] = status;

      const lacks =
        status.state === 'readable'
          ? difference(status.lacks, relation(name).featureColumns ?? [])
          : [];

      if (lacks.length > 0) {
        const message = `${this.nameOf(name)} lacks ${lacks.join(', ')}, read as NULL.`;

        notes.push(warning('columns_missing', message));
      }
    }

    return this.#withSnapshotAge({ relations, now, principal, notes });
  }

  async *query(query: Sql): AsyncGenerator<Row[]> {
    try {
      yield* this.#connection.query(query);
    } catch (error) {
      throw await this.#connection.isolateFailure(error);
    }
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  async #withSnapshotAge(found: SystemTableProbe): Promise<SystemTableProbe> {
    const { snapshotSchema: schema, snapshotStaleAfterDays: staleAfterDays } = this.#source;
    if (schema === undefined) return found;

    const select = (text: string): Promise<Row[]> => this.#all(text);
    const { survey, age } = await surveySnapshot({ schema, staleAfterDays, select }, found);
    this.snapshot = age;

    return survey;
  }

  #locate(name: RelationName): string[] {
    const { membership, snapshotSchema } = this.#source;
    const isNamed = name === 'group_membership' && membership?.from === 'table';

    return (isNamed && splitName(membership.table)) || locate(name, snapshotSchema);
  }

  /** The configured table can be a view that always fails, which must not fail the run. */
  async #probeMembership(principal: string): Promise<RelationStatus> {
    try {
      const status = await this.#probe('group_membership', principal);
      if (status.state !== 'readable') return status;

      const name = this.nameOf('group_membership');
      const rows = await this.#all(`SELECT 1 AS one FROM ${name} LIMIT 1`);
      const cure = 'Ask an admin to fill it, as the job in examples/snapshot-job does.';

      // An empty table means that it was never filled, and not that the groups have no members.
      return rows.length > 0 ? status : { state: 'absent', problem: `${name} is empty.`, cure };
    } catch (error) {
      const isOwnFault =
        isKind(error, 'denied', 'missing') ||
        (this.#source.membership !== undefined && isKind(error, 'invalid', 'transient'));
      if (!isOwnFault) throw error;

      return {
        state: 'unreadable',
        problem: error.message,
        cure: this.#cureForMissing('group_membership'),
      };
    }
  }

  #cureForMissing(name: RelationName): string {
    return name === 'group_membership'
      ? `Make ${this.nameOf(name)} a table with ${MEMBERSHIP_COLUMNS}.`
      : REFRESH_SNAPSHOT;
  }

  /** Selects every column that any query reads, so that no later query meets a missing one. */
  async #probe(name: RelationName, principal: string): Promise<RelationStatus> {
    const columns = Object.keys(relation(name).columns);

    const fault = await this.#tryReading(name, columns);
    if (fault === undefined) return { state: 'readable', lacks: [] };

    if (fault.kind === 'missing' && relation(name).otherNames) {
      const renamed = columns.map((column) => byOtherName(name, column));

      if (!(await this.#tryReading(name, renamed)))
        return { state: 'readable', lacks: [], hasOtherNames: true };
    }

    const tableFault =
      fault.kind === 'missing' ? await this.#tryResolving(name, '1 AS one') : fault;
    if (tableFault) return this.#explain(name, tableFault, principal);

    const lacks: string[] = [];
    for (const column of columns) {
      const columnFault = await this.#tryResolving(name, column);

      if (columnFault instanceof KeepsFailing) return this.#explain(name, columnFault, principal);
      if (columnFault) lacks.push(column);
    }

    const present = columns.filter((column) => !lacks.includes(column));
    const needed = neededColumns(name, new Set(present));

    if (needed.length === 0) {
      const rowFault = await this.#tryReading(name, present);

      return rowFault ? this.#explain(name, rowFault, principal) : { state: 'readable', lacks };
    }

    return {
      state: 'unreadable',
      problem: `${this.nameOf(name)} lacks ${needed.join(', ')}.`,
      cure:
        name === 'group_membership'
          ? this.#cureForMissing(name)
          : 'Make a snapshot that has them, with the statements of `lakemap sql snapshot`.',
    };
  }

  /** Only reading a row shows that the warehouse can reach the table's storage. */
  #tryReading(name: RelationName, columns: string[]): Promise<LakemapError | undefined> {
    const { catalogColumn, columns: types } = relation(name);

    // The audit log's structs and maps can hold credentials, so no such value is fetched.
    // Nor is a decimal, which no query selects as it is.
    const selected = columns.map((column) =>
      ['json', 'double'].includes(types[column] ?? '') ? `${column} IS NULL AS ${column}` : column,
    );
    const filter = this.isLive && catalogColumn ? ` WHERE ${catalogColumn} = 'system'` : '';

    return this.#faultOf(
      `SELECT ${selected.join(', ')} FROM ${this.nameOf(name)}${filter} LIMIT 1`,
    );
  }

  #tryResolving(name: RelationName, selected: string): Promise<LakemapError | undefined> {
    return this.#faultOf(`SELECT ${selected} FROM ${this.nameOf(name)} WHERE 1=0`);
  }

  async #faultOf(text: string): Promise<LakemapError | undefined> {
    try {
      await this.#all(text);
    } catch (error) {
      if (error instanceof TooSlow) return new KeepsFailing(error.message);
      if (isKind(error, 'denied', 'missing')) return error;
      // "Too much data" shows that the columns and the grant exist. Only a filter was lacking.
      if (!isKind(error, 'too-large')) throw error;
    }

    return undefined;
  }

  #explain(name: RelationName, fault: LakemapError, principal: string): RelationStatus {
    const table = this.#locate(name);
    const grants = grantsToRead(table, principal).join(' ');

    if (fault instanceof KeepsFailing) {
      return {
        state: 'unreadable',
        problem: `Reading ${this.nameOf(name)} failed. ${fault.message}`,
        cure: "Select from it in the SQL editor, and ask an admin whether the warehouse's network lets it reach that table's storage.",
      };
    }

    if (fault.kind === 'denied') {
      return {
        state: 'unreadable',
        problem: `Reading ${this.nameOf(name)} was denied. ${fault.message}`,
        cure: `Ask an admin to run: ${grants}`,
      };
    }

    return {
      state: EXPECTED.includes(name) ? 'unreadable' : 'absent',
      problem: `${this.nameOf(name)} does not exist, or is hidden.`,
      cure: this.isLive
        ? `Ask an admin to enable the system schema ${quoteName(table.slice(0, 2))}, and to run: ${grants}`
        : this.#cureForMissing(name),
    };
  }

  async #all(text: string): Promise<Row[]> {
    return (await collect(this.query(raw(text)))).flat();
  }
}
