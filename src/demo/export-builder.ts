import { mapKeys } from 'es-toolkit/object';
import { getOrCreate } from '../model/collections.js';
import { typeByName } from '../model/principals.js';
import { dayOf, isoTime } from '../model/time.js';
import type { RelationName } from '../sources/databricks/relations.js';
import { writeExport } from './write-export.js';

export type ExportRow = Record<string, string | number | boolean | null | undefined>;

export interface SampleTableOptions {
  type?: string;
  format?: string;
  owner?: string;
  comment?: string;
  path?: string;
  alteredAt?: number;
  /** By default, when it was last altered. */
  createdAt?: number;
  view?: string;
  partitionedBy?: string[];
  columnComments?: Record<string, string>;
}

export interface EventDetails {
  at?: number;
  /** The entity's type and id, as in `['JOB', 'nightly']`. */
  by?: [string, string];
  sql?: string;
  user?: string;
  /** Pairs of a source column and a target column. A plain read has no target column. */
  columns?: [source: string, target?: string | null][];
  /** Any other column of the lineage tables, such as `direct_access`. */
  more?: ExportRow;
}

export interface StatementDetails {
  at?: number;
  user?: string;
  /** Any other column of the query history, such as `execution_status`. */
  more?: ExportRow;
}

export interface DescribedColumn {
  name: string;
  type: string;
  isRequired: boolean;
}

export type DescribedTable = SampleTableOptions & { name: string; columns: DescribedColumn[] };
export type DescribedEvent = EventDetails & { source: string | null; target: string | null };

export const WORKSPACE_ID = '1000000000000001';
const LEVELS = ['catalog', 'schema', 'table', 'column'] as const;

/** Builds the rows of Unity Catalog's system tables from short descriptions. Names are dotted. */
export class ExportBuilder {
  readonly rows = new Map<RelationName, ExportRow[]>([
    ['tables', []],
    ['columns', []],
  ]);
  /** JSON that the vendors' CLIs would have printed, by its path in the export. */
  readonly files = new Map<string, unknown>();
  /** The descriptions behind the rows, from which the demo's SQL script is written. */
  readonly described = { tables: [] as DescribedTable[], events: [] as DescribedEvent[] };
  readonly now: number;
  #statements = 0;

  constructor(now: number) {
    this.now = now;
  }

  /** Call it with no rows to export an empty relation. */
  add(name: RelationName, ...rows: ExportRow[]): this {
    const existing = getOrCreate(this.rows, name, () => []);
    for (const row of rows) existing.push(row);

    return this;
  }

  /** Adds a table. Write each column as `name type`, with a final `!` for NOT NULL. */
  table(name: string, written: string[], details: SampleTableOptions = {}): this {
    const {
      type = details.view ? 'VIEW' : details.path ? 'EXTERNAL' : 'MANAGED',
      alteredAt = this.now,
      createdAt = alteredAt,
    } = details;
    const columns = written.map(parseColumn);

    this.described.tables.push({ ...details, name, columns });
    this.add('tables', {
      ...tableName(name),
      table_type: type,
      table_owner: details.owner,
      comment: details.comment,
      created: isoTime(createdAt),
      last_altered: isoTime(alteredAt),
      data_source_format: details.format ?? (details.view ? null : 'DELTA'),
      storage_path: details.path,
    });

    for (const [position, column] of columns.entries()) {
      const partition = details.partitionedBy?.indexOf(column.name) ?? -1;

      this.add('columns', {
        ...tableName(name),
        column_name: column.name,
        ordinal_position: position,
        is_nullable: column.isRequired ? 'NO' : 'YES',
        full_data_type: column.type,
        partition_index: partition === -1 ? null : partition,
        comment: details.columnComments?.[column.name],
      });
    }

    return details.view
      ? this.add('views', { ...tableName(name), view_definition: details.view })
      : this;
  }

  /** Adds a lineage event. Each end is a table, a path, or null if it only reads or only writes. */
  event(source: string | null, target: string | null, details: EventDetails = {}): this {
    const { at = this.now, by, sql, user, columns = [], more } = details;
    const statementId = sql === undefined ? null : this.#statement(sql, { at: at - 5000, user });

    const event = {
      ...lineageEnd('source', source),
      ...lineageEnd('target', target),
      event_time: isoTime(at),
      event_date: dayOf(at),
      direct_access: true,
      entity_type: by?.[0],
      entity_id: by?.[1],
      workspace_id: WORKSPACE_ID,
      created_by: user,
      statement_id: statementId,
      ...more,
    };

    this.described.events.push({ ...details, source, target });
    this.add('table_lineage', event);

    for (const [from, to] of columns) {
      this.add('column_lineage', { ...event, source_column_name: from, target_column_name: to });
    }

    return this;
  }

  /** Adds a statement that left no lineage. */
  statement(sql: string, details: StatementDetails = {}): this {
    this.#statement(sql, details);

    return this;
  }

  /** `securable` is the dotted name of a catalog, a schema or a table. */
  grant(securable: string, grantee: string, ...privileges: string[]): this {
    const [catalog_name, schema_name, table] = securable.split('.');
    const level = table ? 'table' : schema_name ? 'schema' : 'catalog';
    const name = table ? tableName(securable) : { catalog_name, schema_name };

    const rows = privileges.map((privilege_type) => ({
      ...name,
      grantee,
      privilege_type,
      inherited_from: 'NONE',
    }));

    return this.add(`${level}_privileges`, ...rows);
  }

  /** Each member is an email address, an application id or the name of another group. */
  group(group_name: string, ...members: string[]): this {
    const rows = members.map((member) => ({
      group_name,
      member_display: member.split('@')[0],
      member_type: typeByName(member).toUpperCase(),
      member_email: member.includes('@') ? member : null,
    }));

    return this.add('group_membership', ...(rows.length > 0 ? rows : [{ group_name }]));
  }

  /** `tagged` is the dotted name of a catalog, a schema, a table or a column. */
  tag(tagged: string, tag_name: string, tag_value: string | null = null): this {
    const parts = tagged.split('.');
    const [catalog_name, schema_name, table_name, column_name] = parts;
    const row = { catalog_name, schema_name, table_name, column_name, tag_name, tag_value };

    return this.add(`${LEVELS[parts.length - 1] ?? 'column'}_tags`, row);
  }

  primaryKey(table: string, ...columns: string[]): this {
    return this.#constraint(table, constraintName(table, 'pk'), 'PRIMARY KEY', columns, []);
  }

  /** `positions` gives each column's position in the parent's primary key, counting from 1. */
  foreignKey(
    table: string,
    columns: string[],
    parent: string,
    positions = columns.map((_, index) => index + 1),
  ): this {
    const name = constraintName(table, `${columns.join('_')}_fk`);
    const parentKey = mapKeys(constraintName(parent, 'pk'), (_, column) => `unique_${column}`);

    this.add('referential_constraints', { ...name, ...parentKey });

    return this.#constraint(table, name, 'FOREIGN KEY', columns, positions);
  }

  file(path: string, content: unknown): this {
    this.files.set(path, content);

    return this;
  }

  write(folder: string): void {
    writeExport(folder, this.rows, this.files);
  }

  #statement(sql: string, { at = this.now, user, more }: StatementDetails): string {
    this.#statements += 1;
    const id = `statement-${String(this.#statements).padStart(6, '0')}`;

    this.add('query_history', {
      workspace_id: WORKSPACE_ID,
      statement_id: id,
      statement_text: sql,
      start_time: isoTime(at),
      statement_type: /^[A-Z]+/.exec(sql)?.[0].replace('WITH', 'SELECT'),
      execution_status: 'FINISHED',
      executed_by: user,
      ...more,
    });

    return id;
  }

  #constraint(
    table: string,
    name: ExportRow,
    type: string,
    columns: string[],
    positions: number[],
  ): this {
    const constraint = { ...name, ...tableName(table) };

    const keyColumns = columns.map((column_name, index) => ({
      ...constraint,
      column_name,
      ordinal_position: index + 1,
      position_in_unique_constraint: positions[index],
    }));

    this.add('table_constraints', { ...constraint, constraint_type: type });

    return this.add('key_column_usage', ...keyColumns);
  }
}

function parseColumn(written: string): DescribedColumn {
  const [, name = '', type = '', required] = /^(\S+) (.*?)(!?)$/s.exec(written) ?? [];

  return { name, type, isRequired: required === '!' };
}

function tableName(name: string): ExportRow {
  const [table_catalog, table_schema, table_name] = name.split('.');

  return { table_catalog, table_schema, table_name };
}

function constraintName(table: string, suffix: string): ExportRow {
  const [constraint_catalog, constraint_schema, name] = table.split('.');

  return { constraint_catalog, constraint_schema, constraint_name: `${name}_${suffix}` };
}

function lineageEnd(side: 'source' | 'target', end: string | null): ExportRow {
  if (end === null) return {};
  if (end.includes('/')) return { [`${side}_path`]: end, [`${side}_type`]: 'PATH' };

  const [catalog, schema, name] = end.split('.');

  return {
    [`${side}_table_full_name`]: end,
    [`${side}_table_catalog`]: catalog,
    [`${side}_table_schema`]: schema,
    [`${side}_table_name`]: name,
    [`${side}_type`]: 'TABLE',
  };
}
