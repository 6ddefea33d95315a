import { raw, type Sql } from 'sql-template-tag';
import type { WarehouseConfig } from '../../../config/source-config.js';
import { collect } from '../../../model/collections.js';
import { isKind, type LakemapError } from '../../../model/errors.js';
import { type Note, warning } from '../../../model/notes.js';
import { grantsToRead, locate, quoteName, UNKNOWN_PRINCIPAL } from '../admin-sql.js';
import { neededColumns, type RelationName, relation } from '../relations.js';
import type {
  RelationStatus,
  RelationStatuses,
  Row,
  Survey,
  SystemTables,
} from '../system-tables.js';
import { type ConnectionParts, WarehouseConnection } from './connection.js';

/** A workspace without these is missing something that was asked for, not merely offering less. */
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
  readonly #source: WarehouseConfig;
  readonly #connection: WarehouseConnection;

  constructor(source: WarehouseConfig, parts: ConnectionParts) {
    this.isLive = source.snapshotSchema === undefined;
    this.#source = source;
    this.#connection = new WarehouseConnection(source, parts);
  }

  nameOf(name: RelationName): string {
    return quoteName(locate(name, this.#source.snapshotSchema));
  }

  async survey(wanted: RelationName[]): Promise<Survey> {
    const now = Date.now();
    const [identity] = await this.#all('SELECT current_user() AS principal');
    const principal = String(identity?.principal ?? UNKNOWN_PRINCIPAL);

    const relations: RelationStatuses = {};
    const notes: Note[] = [];

    for (const name of wanted) {
      const status = await this.#probe(name, principal);
      relations[name] = status;

      if (status.state === 'readable' && status.lacks.length > 0) {
        const lacking = status.lacks.join(', ');
        notes.push(
          warning('columns_missing', `${this.nameOf(name)} lacks ${lacking}, read as NULL.`),
        );
      }
    }

    return { relations, now, principal, notes };
  }

  query(query: Sql): AsyncIterable<Row[]> {
    return this.#connection.query(query);
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  /** Names every column that any query reads, so that what passes here cannot fail there. */
  async #probe(name: RelationName, principal: string): Promise<RelationStatus> {
    const columns = Object.keys(relation(name).columns);

    const fault = await this.#trySelecting(name, columns.join(', '));
    if (fault === undefined) return { state: 'readable', lacks: [] };

    const lacksOnlyColumns =
      fault.kind === 'missing' && !(await this.#trySelecting(name, '1 AS one'));
    if (!lacksOnlyColumns) return this.#explain(name, fault, principal);

    const lacks: string[] = [];
    for (const column of columns) {
      if (await this.#trySelecting(name, column)) lacks.push(column);
    }

    const needed = neededColumns(
      name,
      new Set(columns.filter((column) => !lacks.includes(column))),
    );
    if (needed.length === 0) return { state: 'readable', lacks };

    return {
      state: 'unreadable',
      problem: `${this.nameOf(name)} lacks ${needed.join(', ')}.`,
      cure: 'Make a snapshot that has them, with the statements of `lakemap sql snapshot`.',
    };
  }

  async #trySelecting(name: RelationName, selected: string): Promise<LakemapError | undefined> {
    try {
      await this.#all(`SELECT ${selected} FROM ${this.nameOf(name)} WHERE 1=0`);
    } catch (error) {
      if (isKind(error, 'denied', 'missing')) return error;
      // The service found the columns and the grant, and only dislikes a question with no filter.
      if (!isKind(error, 'too-large')) throw error;
    }

    return undefined;
  }

  #explain(name: RelationName, fault: LakemapError, principal: string): RelationStatus {
    const table = locate(name, this.#source.snapshotSchema);
    const grants = grantsToRead(table, principal).join(' ');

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
        : 'Ask an admin to run the statements of `lakemap sql snapshot`.',
    };
  }

  async #all(text: string): Promise<Row[]> {
    return (await collect(this.query(raw(text)))).flat();
  }
}
