import { maskInSql } from '../credentials/in-sql.js';
import type { Run } from '../engine/runs.js';
import type { SourceRecord } from '../engine/source-records.js';
import {
  listRecords,
  listTableNames,
  readOwnRecords,
  readRecords,
  type StoredRecord,
} from '../features/inventory/store/records.js';
import { type ReportedTable, readTables } from '../features/inventory/store/tables.js';
import { type Direction, edgesAround, type StoredEdge } from '../features/lineage/store/edges.js';
import { groupBy } from '../model/collections.js';
import type { SqlPolicy } from '../model/definitions.js';
import type { InventoryContent, InventoryKind, Table } from '../model/inventory.js';
import { nodeKey } from '../model/lineage.js';
import type { TableName } from '../model/names.js';
import type { Cursor, Page } from '../model/reads.js';
import type { Source } from '../sources/source.js';
import { keptText } from '../sql/mask.js';
import type { View } from '../store/schema.js';
import { compareText } from '../text/phrases.js';

export interface OwnTable extends Table {
  key: string;
}

export interface PublishedRun {
  view: View;
  run: Run;
  /** Every source of the map, whichever config harvests it. */
  sources: ReadonlyMap<string, SourceRecord>;
  /** The sources of this config, which are the ones being published. */
  published: Source[];
}

/** The `masking` of a source that keeps every literal. */
export const UNMASKED = 1;

const STRICTNESS: SqlPolicy[] = ['whole', 'masked', 'none'];

const TABLES_PER_PAGE = 200;

/** One source's part of a committed run, as a sink reads it. */
export class SourceView {
  readonly source: Source;
  readonly view: View;
  readonly run: Run;
  readonly sources: PublishedRun['sources'];
  readonly published: Source[];

  constructor(source: Source, { view, run, sources, published }: PublishedRun) {
    this.source = source;
    this.view = view;
    this.run = run;
    this.sources = sources;
    this.published = published;
  }

  /** How far the run has masked this source's SQL. It rises with each stricter setting. */
  get masking(): number {
    const { statements = 'whole', definitions = 'whole' } =
      this.sources.get(this.source.id)?.sql ?? {};

    return UNMASKED + STRICTNESS.indexOf(statements) + STRICTNESS.indexOf(definitions);
  }

  /** Whether the run would have stored a past statement just as it is. */
  keepsStatement(sql: string): boolean {
    const policy = this.sources.get(this.source.id)?.sql.statements ?? 'whole';

    return keptText(maskInSql(sql), policy) === sql;
  }

  list<Kind extends InventoryKind>(
    kind: Kind,
    after: Cursor | undefined,
    pageSize?: number,
  ): AsyncIterable<Page<StoredRecord<Kind>>> {
    return listRecords(this.view, { kind, source: this.source.id, pageSize }, after);
  }

  /** A table for which the source lists no columns has those that were backfilled. */
  async *tables(after: Cursor | undefined): AsyncGenerator<Page<OwnTable>> {
    for await (const { items, cursor } of this.list('tables', after, TABLES_PER_PAGE)) {
      const bare = items.filter(({ content }) => content.columns === null);
      const filled = await this.findTables(bare.map(({ key }) => key));

      const tables = items.map(({ key, name, content }) => {
        const { columns, columnsFrom } = filled.get(key) ?? content;

        return { ...content, columns, columnsFrom, key, name: name as TableName };
      });

      yield { items: tables, cursor };
    }
  }

  /** Far cheaper than `tables`, which unpacks every column. */
  tableNames(
    after: Cursor | undefined,
    pageSize?: number,
  ): AsyncIterable<Page<{ key: string; name: TableName }>> {
    return listTableNames(this.view, { source: this.source.id, pageSize }, after);
  }

  /** What this source says of some objects, by key. */
  recordsOf<Kind extends InventoryKind>(
    kind: Kind,
    keys: string[],
  ): Promise<Map<string, InventoryContent[Kind]>> {
    return readOwnRecords(this.view, this.source.id, kind, keys);
  }

  /** The tables with these keys, as this source reports them, without backfilled columns. */
  async ownTables(keys: string[]): Promise<OwnTable[]> {
    const reports = await readRecords(this.view, 'tables', [...new Set(keys)]);

    return [...reports.values()]
      .flat()
      .filter(({ source }) => source === this.source.id)
      .map(({ key, name, content }) => ({ ...content, key, name: name as TableName }));
  }

  /** Tables of any source, by key. */
  findTables(keys: Iterable<string>): Promise<Map<string, ReportedTable>> {
    return readTables(this.view, [...new Set(keys)]);
  }

  /** The edges that lead into each of these nodes, or out of it, in a stable order. */
  async edgesOf(keys: string[], direction: Direction): Promise<Map<string, StoredEdge[]>> {
    const [near, far] =
      direction === 'upstream' ? (['target', 'source'] as const) : (['source', 'target'] as const);
    const edges = await edgesAround(this.view, keys, direction);

    edges.sort((a, b) => compareText(nodeKey(a[far]), nodeKey(b[far])));

    return groupBy(edges, (edge) => nodeKey(edge[near]));
  }
}
