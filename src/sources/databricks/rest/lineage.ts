import { snakeCase } from 'es-toolkit/string';
import { z } from 'zod';
import { largest } from '../../../model/collections.js';
import type { Neighbour, ReportedEnd } from '../../../model/lineage.js';
import type { TableName } from '../../../model/names.js';
import type { LineageApi } from '../../reader.js';
import { toLineageLimits } from '../config/rest.js';
import { type MapNames, sourceName } from '../map-names.js';
import { text } from '../rows/cells.js';
import { askEach } from './ask-each.js';
import { getColumnLineage, getTableLineage } from './calls.js';
import type { RestContext } from './listings.js';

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

export function restLineage(context: RestContext, names: MapNames): LineageApi {
  const { client, reads, rest, workspace } = context;

  return {
    limits: toLineageLimits(rest, workspace.origin),

    neighboursOf: (tables) =>
      askEach(client, tables, async (table) => {
        const reply = await client.get(getTableLineage(sourceName(table, reads)));
        const { upstreams, downstreams } = tableLineage.parse(reply);

        return {
          upstreams: (upstreams ?? []).map((each) => toNeighbour(each, names)),
          downstreams: (downstreams ?? []).map((each) => toNeighbour(each, names)),
        };
      }),

    upstreamColumnsOf: (columns) =>
      askEach(client, columns, async ({ table, column }) => {
        const reply = await client.get(getColumnLineage(sourceName(table, reads), column));

        return (columnLineage.parse(reply).upstream_cols ?? [])
          .flatMap((entry) => upstreamColumn.safeParse(entry).data ?? [])
          .map((entry) => ({ table: toName(entry, entry.table_name, names), column: entry.name }));
      }),
  };
}

function toNeighbour(entry: z.output<typeof item>, names: MapNames): Neighbour {
  const { tableInfo, fileInfo, ...lists } = entry;

  const end: ReportedEnd | undefined = tableInfo
    ? { table: toName(tableInfo, tableInfo.name, names), type: toTableType(tableInfo.table_type) }
    : fileInfo && { path: names.path(fileInfo.path) };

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
    entities: actors.flatMap(({ list, entity }) => {
      const id = idOf(entity);
      const workspace = entity.workspace_id ? String(entity.workspace_id) : null;

      return id ? { kind: kindOf(list), id, workspace, lastSeen: entity.lineage_timestamp } : [];
    }),
  };
}

function toName(entry: z.output<typeof inSchema>, table: string, names: MapNames): TableName {
  return names.table({ catalog: entry.catalog_name, schema: entry.schema_name, table });
}

/** This API calls a view PERSISTED_VIEW. */
function toTableType(reported: string | null): string | null {
  const type = reported?.toUpperCase() ?? null;

  return type === 'PERSISTED_VIEW' ? 'VIEW' : type;
}

/** A list is named after its kind, as `jobInfos` and `dashboardV3Infos` are. */
function kindOf(list: string): string {
  return list === 'dashboardInfos'
    ? 'legacy_dashboard'
    : snakeCase(list.replace(/(V\d)?Infos$/, ''));
}

/** Each kind of entity has its own name for its id, such as `notebook_id`. */
function idOf(entity: Record<string, unknown>): string | undefined {
  const key = Object.keys(entity).find((each) => each.endsWith('_id') && each !== 'workspace_id');

  return key && String(entity[key]);
}
