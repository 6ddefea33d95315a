import { z } from 'zod';
import { largest } from '../../../model/collections.js';
import type { Neighbour, ReportedEnd, TableColumn, Vicinity } from '../../../model/lineage.js';
import type { LineageApiLimits } from '../../../model/lineage-quota.js';
import { type TableName, withInstance, withoutInstance } from '../../../model/names.js';
import type { Answer } from '../../../model/reads.js';
import type { LineageApi } from '../../../model/source.js';
import type { WorkspaceConfig } from '../config/settings.js';
import { text } from '../rows/cells.js';
import { askEach } from './ask-each.js';
import { getColumnLineage, getTableLineage } from './calls.js';
import type { RestClient } from './client.js';

/** It looks like `2026-11-14 06:00:00.0`, and is in UTC. */
const timestamp = z
  .string()
  .transform((written) => {
    const iso = written.trim().replace(' ', 'T');

    return Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(iso) ? iso : `${iso}Z`) || null;
  })
  .catch(null);

const place = z.string().regex(/^[^\0]+$/);
const inSchema = z.object({ catalog_name: place, schema_name: place });

const tableInfo = inSchema.extend({ name: place, table_type: text, lineage_timestamp: timestamp });
const fileInfo = z.object({ path: place, lineage_timestamp: timestamp });

/** The API omits the name of an object that the reader may not see, so such objects are skipped. */
const item = z.looseObject({
  tableInfo: tableInfo.optional().catch(undefined),
  fileInfo: fileInfo.optional().catch(undefined),
});

const tableLineage = z.object({
  upstreams: z.array(item).nullish(),
  downstreams: z.array(item).nullish(),
});

const upstreamColumn = inSchema.extend({ table_name: place, name: z.string() });
const columnLineage = z.object({ upstream_cols: z.array(z.unknown()).nullish() });

const entities = z.array(z.looseObject({ lineage_timestamp: timestamp })).catch([]);

/** The API's lists of readers and writers, each with its entity type in the lineage tables. */
const ENTITY_LISTS = { notebookInfos: 'NOTEBOOK', jobInfos: 'JOB', pipelineInfos: 'PIPELINE' };

export class RestLineage implements LineageApi {
  readonly limits: LineageApiLimits;
  readonly #client: RestClient;
  readonly #instance: string | undefined;

  constructor(client: RestClient, { workspace, rest, reads }: WorkspaceConfig) {
    const { quota, columnLimit, waitsForQuota } = rest;

    this.limits = { host: new URL(workspace.origin).host, quota, columnLimit, waitsForQuota };
    this.#client = client;
    this.#instance = reads.filters.instance;
  }

  around(tables: TableName[]): Promise<[TableName, Answer<Vicinity>][]> {
    return askEach(this.#client, tables, async (table) => {
      const reply = await this.#client.get(getTableLineage(this.#inSourceTerms(table)));
      const { upstreams, downstreams } = tableLineage.parse(reply);

      return {
        upstreams: (upstreams ?? []).map((each) => this.#toNeighbour(each)),
        downstreams: (downstreams ?? []).map((each) => this.#toNeighbour(each)),
      };
    });
  }

  behind(columns: TableColumn[]): Promise<[TableColumn, Answer<TableColumn[]>][]> {
    return askEach(this.#client, columns, async ({ table, column }) => {
      const reply = await this.#client.get(getColumnLineage(this.#inSourceTerms(table), column));

      return (columnLineage.parse(reply).upstream_cols ?? [])
        .flatMap((entry) => upstreamColumn.safeParse(entry).data ?? [])
        .map((entry) => ({ table: this.#toName(entry, entry.table_name), column: entry.name }));
    });
  }

  #toNeighbour({ tableInfo, fileInfo, ...lists }: z.output<typeof item>): Neighbour {
    const end: ReportedEnd | undefined = tableInfo
      ? {
          table: this.#toName(tableInfo, tableInfo.name),
          type: toTableType(tableInfo.table_type),
        }
      : fileInfo && { path: fileInfo.path };

    const actors = Object.entries(lists).flatMap(([list, entries]) =>
      list.endsWith('Infos') ? entities.parse(entries).map((entity) => ({ list, entity })) : [],
    );

    return {
      end,
      lastSeen: largest([
        (tableInfo ?? fileInfo)?.lineage_timestamp ?? null,
        ...actors.map(({ entity }) => entity.lineage_timestamp),
      ]),
      entityTypes: Object.entries(ENTITY_LISTS).flatMap(([list, type]) =>
        actors.some((actor) => actor.list === list) ? type : [],
      ),
      entities: actors.flatMap(({ entity }) => {
        const id = idOf(entity);

        return id === undefined ? [] : { id, lastSeen: entity.lineage_timestamp };
      }),
    };
  }

  #toName(entry: z.output<typeof inSchema>, table: string): TableName {
    return {
      catalog: withInstance(entry.catalog_name, this.#instance),
      schema: entry.schema_name,
      table,
    };
  }

  #inSourceTerms(table: TableName): TableName {
    return { ...table, catalog: withoutInstance(table.catalog, this.#instance) };
  }
}

/** This API calls a view PERSISTED_VIEW. */
function toTableType(reported: string | null): string | null {
  const type = reported?.toUpperCase() ?? null;

  return type === 'PERSISTED_VIEW' ? 'VIEW' : type;
}

/** Each kind of entity has its own name for its id, such as `notebook_id`. */
function idOf(entity: Record<string, unknown>): string | undefined {
  const key = Object.keys(entity).find((each) => each.endsWith('_id') && each !== 'workspace_id');

  return key && String(entity[key]);
}
