import type { Column, Table } from '../model/inventory.js';
import type { Link } from '../model/links.js';
import type { Source } from '../sources/source.js';
import type { SinkParts } from './sink.js';

/** Another metadata catalog, which may know the columns of what no source harvests. */
export interface ColumnCatalog {
  /** The columns of what one of a source's links points at. Null if the catalog has none. */
  ofLinkTarget(link: Link, source: Source): Promise<Column[] | null>;
  /** The columns of the files that hold one of a source's tables. */
  ofFiles(table: Table, source: Source): Promise<Column[] | null>;
}

export interface ColumnCatalogConfig {
  secrets: (string | undefined)[];
  open(parts: SinkParts): Promise<ColumnCatalog>;
}
