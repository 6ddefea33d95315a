import type { ColumnDefinition, ColumnEdit } from '../../../sql/ddl/ddl.js';

export interface DraftColumn extends ColumnDefinition {
  isPartition?: boolean;
  /** Its name before the script, in lower case. */
  was?: string;
}

export interface DraftDefinition {
  /** Undefined if they cannot be told. */
  columns: DraftColumn[] | undefined;
  view?: {
    text: string;
    /** The keys of the tables that its text names, each with the columns that it needs. */
    inputs: { key: string; columns: string[] }[];
  };
}

/** A table or view, as the statements so far have left it. Columns are keyed in lower case. */
export class DraftTable {
  columns = new Map<string, DraftColumn>();
  hasAllColumns = false;
  /** Set once the script has defined it. */
  definition?: DraftDefinition;
  isTemporary = false;
  /** The line on which each column was last added, dropped, renamed or retyped. */
  readonly editedAt = new Map<string, number>();
  /** The first change to a nested field of each column. */
  readonly fieldEdits = new Map<string, ColumnEdit & { line: number }>();
  /** Columns that the script took it to have, and the map does not list. */
  readonly assumed: string[] = [];
  readonly #addedFields = new Set<string>();

  constructor(stored?: DraftColumn[]) {
    this.#setColumns(stored?.map((column) => ({ ...column, was: column.name.toLowerCase() })));
  }

  define(definition: DraftDefinition): void {
    this.definition = definition;
    this.editedAt.clear();
    this.fieldEdits.clear();
    this.#setColumns(definition.columns);
  }

  knownColumns(): DraftColumn[] | undefined {
    return this.hasAllColumns ? [...this.columns.values()] : undefined;
  }

  lacks(column: string): boolean {
    return !this.columns.has(column) && (this.hasAllColumns || this.editedAt.has(column));
  }

  edit(edit: ColumnEdit, line: number): void {
    const [name = '', field] = edit.path;
    const key = name.toLowerCase();

    if (field !== undefined) this.#editField(edit, line);
    else if (edit.kind === 'add') {
      if (!this.columns.has(key)) this.#put({ name, type: edit.type }, line);
    } else {
      const column = this.#column(name);
      if (column === undefined) return;

      this.columns.delete(key);
      this.editedAt.set(key, line);

      if (edit.kind === 'rename') this.#put({ ...column, name: edit.to }, line);
      if (edit.kind === 'retype') this.#put({ ...column, type: edit.type }, line);
    }
  }

  #editField(edit: ColumnEdit, line: number): void {
    const path = edit.path.join('.').toLowerCase();

    if (edit.kind === 'add') this.#addedFields.add(path);
    if (this.#addedFields.has(path)) return;

    const was = this.#column(edit.path[0] ?? '')?.was;
    if (was !== undefined && !this.fieldEdits.has(was)) this.fieldEdits.set(was, { ...edit, line });
  }

  /** The map may be older than the table, so a column that it lacks is still taken to exist. */
  #column(name: string): DraftColumn | undefined {
    const key = name.toLowerCase();

    if (!this.columns.has(key) && !this.editedAt.has(key)) {
      this.columns.set(key, { name, type: null, was: key });
      if (!this.definition) this.assumed.push(name);
    }

    return this.columns.get(key);
  }

  #put(column: DraftColumn, line: number): void {
    this.columns.set(column.name.toLowerCase(), column);
    this.editedAt.set(column.name.toLowerCase(), line);
  }

  #setColumns(columns: DraftColumn[] | undefined): void {
    this.columns = new Map(columns?.map((column) => [column.name.toLowerCase(), column]));
    this.hasAllColumns = columns !== undefined;
  }
}
