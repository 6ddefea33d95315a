import type { Sql } from 'sql-template-tag';
import { z } from 'zod';
import type { SourceConfig } from '../../config/source-config.js';
import { collect } from '../../model/collections.js';
import type { InventoryKind, InventoryRecord } from '../../model/inventory.js';
import { type Observation, type ObservationKind, REDACTION_CURE } from '../../model/lineage.js';
import { type ObjectName, withInstance, withoutInstance } from '../../model/names.js';
import {
  type Cursor,
  FEATURE_LABELS,
  type Finding,
  type Page,
  type Probe,
  type ReadRequest,
  type Slice,
  type SourceReader,
} from '../../model/source.js';
import { addDays, dayOf } from '../../model/time.js';
import { accessFrom, relationsFor } from './access.js';
import { narrowByDay, narrowByName } from './narrowing.js';
import type { QueryContext } from './queries/fragments.js';
import { INVENTORY_QUERIES, tableNamesQuery } from './queries/inventory.js';
import {
  ACTIVITY_KEY,
  activityQuery,
  EDGE_KEY,
  edgesQuery,
  redactionQuery,
} from './queries/lineage.js';
import { integer, name } from './rows/cells.js';
import { CONTENT_PARSERS } from './rows/inventory.js';
import { toActivityObservation, toEdgeObservation } from './rows/lineage.js';
import { toPages } from './rows/pages.js';
import type { RelationStatuses, Row, SystemTables } from './system-tables.js';

const LINEAGE_READS = {
  edge: { build: edgesQuery, sortKey: EDGE_KEY, parse: toEdgeObservation },
  activity: { build: activityQuery, sortKey: ACTIVITY_KEY, parse: toActivityObservation },
};

const nameParts = z.tuple([name], name);
const redactionRow = z.object({ sampled: integer, redacted: integer, with_text: integer });

/** Reads Unity Catalog from its system tables, with the same SQL whichever engine holds them. */
export class DatabricksReader implements SourceReader {
  readonly #tables: SystemTables;
  readonly #source: SourceConfig;

  constructor(tables: SystemTables, source: SourceConfig) {
    this.#tables = tables;
    this.#source = source;
  }

  async probe(): Promise<Probe> {
    const { switchedOff, lookbackDays } = this.#source.reads;
    const { relations, now, principal, notes } = await this.#tables.survey(
      relationsFor(switchedOff),
    );

    return {
      access: accessFrom(relations),
      window: { firstDay: addDays(dayOf(now), -lookbackDays), end: now },
      principal,
      memo: relations,
      notes,
    };
  }

  readInventory(
    { kind, slice, probe }: ReadRequest<InventoryKind>,
    after: Cursor | undefined,
  ): AsyncIterable<Page<InventoryRecord>> {
    const { sortKey, build } = INVENTORY_QUERIES[kind];
    const query = build(this.#context(probe), { slice: this.#inSourceTerms(slice), after });

    return toPages(this.#run(query, probe), {
      subject: kind,
      sortKey,
      pageSize: this.#source.pageSize,
      parse: (row, key) => {
        const content = CONTENT_PARSERS[kind](row, this.#source.reads);

        return { kind, name: this.#toName(key), content } as InventoryRecord;
      },
    });
  }

  readLineage(
    { kind, slice, probe }: ReadRequest<ObservationKind>,
    after: Cursor | undefined,
  ): AsyncIterable<Page<Observation>> {
    const { build, sortKey, parse } = LINEAGE_READS[kind];
    const { end } = probe.window;
    const query = build(this.#context(probe), { days: slice.days ?? daysOf(probe), end, after });

    return toPages<Observation>(this.#run(query, probe), {
      subject: 'lineage',
      sortKey,
      pageSize: this.#source.pageSize,
      parse: (row) => parse(row, { instance: this.#source.reads.filters.instance, undated: end }),
    });
  }

  async narrow({ kind, slice, probe }: ReadRequest): Promise<Slice[]> {
    if (kind === 'edge' || kind === 'activity') return narrowByDay(slice.days ?? daysOf(probe));
    if (kind === 'catalogs') return [];

    return narrowByName(slice, INVENTORY_QUERIES[kind].sortKey.length, async (level, wide) => {
      const range = { slice: this.#inSourceTerms(wide), after: undefined };
      const context = this.#context(probe);

      const rows = await this.#all(
        level === 'tables'
          ? tableNamesQuery(context, range.slice)
          : INVENTORY_QUERIES[level].build(context, range),
        probe,
      );

      return rows.map((row) =>
        level === 'catalogs'
          ? this.#toName([String(row.catalog_name)]).catalog
          : String(row.table_name ?? row.schema_name),
      );
    });
  }

  /** Redaction raises no error: only the text itself shows it. */
  async examine(probe: Probe): Promise<Finding[]> {
    if (probe.access.query_history.state !== 'readable') return [];

    const [row] = await this.#all(redactionQuery(this.#context(probe), daysOf(probe)), probe);
    const { sampled, redacted, with_text } = redactionRow.parse(row);
    const loses = FEATURE_LABELS.query_history;

    if (redacted) {
      const problem = `${redacted} of the ${sampled} newest statements read <REDACTED>.`;

      return [{ subject: 'statement_text', problem, loses, cure: REDACTION_CURE }];
    }

    if (sampled && !with_text) {
      const problem = `None of the ${sampled} newest statements has text.`;
      const cure =
        'Databricks leaves the text out under customer-managed keys. No grant restores it.';

      return [{ subject: 'statement_text', problem, loses, cure }];
    }

    return [];
  }

  close(): Promise<void> {
    return this.#tables.close();
  }

  #context(probe: Probe): QueryContext {
    return { tables: this.#tables, relations: probe.memo as RelationStatuses };
  }

  #run(query: Sql, probe: Probe): AsyncIterable<Row[]> {
    return this.#tables.query(query, this.#context(probe).relations);
  }

  async #all(query: Sql, probe: Probe): Promise<Row[]> {
    return (await collect(this.#run(query, probe))).flat();
  }

  #inSourceTerms(slice: Slice): Slice {
    const { instance } = this.#source.reads.filters;

    return { ...slice, catalog: slice.catalog && withoutInstance(slice.catalog, instance) };
  }

  #toName(key: Cursor): ObjectName {
    const [catalog, schema, table] = nameParts.parse(key);

    return { catalog: withInstance(catalog, this.#source.reads.filters.instance), schema, table };
  }
}

function daysOf({ window }: Probe): NonNullable<Slice['days']> {
  return { first: window.firstDay, last: dayOf(window.end) };
}
