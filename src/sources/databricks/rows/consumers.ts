import { z } from 'zod';
import {
  type Consumer,
  type Role,
  type Use,
  useAt,
  userConsumer,
} from '../../../model/consumers.js';
import { dayNumber, toDaySet } from '../../../model/day-sets.js';
import { parseJson } from '../../../text/json.js';
import { integer, text } from './cells.js';

/** The columns in which a query says whose events a row or a packed entry holds. */
export const consumerCells = z.object({
  entity_type: text,
  entity_id: text,
  workspace_id: text,
  entities: text,
  who: text,
});

export const useCells = consumerCells.extend({ seen: integer, days: z.array(z.int()).nullish() });

const id = z
  .union([z.string().min(1), z.int().transform(String)])
  .optional()
  .catch(undefined);

/** Lineage's `entity_metadata` and the history's `query_source`, which spell a pipeline differently. */
const entities = z.object({
  dlt_pipeline_info: z.object({ dlt_pipeline_id: id }).nullish(),
  pipeline_info: z.object({ pipeline_id: id }).nullish(),
  job_info: z.object({ job_id: id }).nullish(),
  app_id: id,
  alert_id: id,
  genie_space_id: id,
  dashboard_id: id,
  legacy_dashboard_id: id,
  sql_query_id: id,
  notebook_id: id,
});

/** Any other entity type is its kind, in lower case. */
const KINDS = new Map([
  ['dashboard_v3', 'dashboard'],
  ['dbsql_dashboard', 'legacy_dashboard'],
  ['dbsql_query', 'query'],
]);

export function toConsumer(cells: z.output<typeof consumerCells>): Consumer {
  const type = cells.entity_type?.toLowerCase() ?? 'unknown';
  const [kind, id] = outermostEntity(cells.entities) ?? [KINDS.get(type) ?? type, cells.entity_id];

  return id ? { kind, id, workspace: cells.workspace_id } : userConsumer(cells.who);
}

/** `undated` is the time to give events that have none. */
export function toUse(cells: z.output<typeof useCells>, role: Role, undated: number): Use {
  const use = useAt(cells.seen ?? undated, toConsumer(cells), role, { user: cells.who });

  return { ...use, days: toDaySet([dayNumber(use.lastSeen), ...(cells.days ?? [])]) };
}

/** One event can name a job and the notebook that it ran. It is the job that would fail. */
function outermostEntity(json: string | null): [kind: string, id: string] | undefined {
  const named = json === null ? undefined : entities.safeParse(parseJson(json)).data;
  if (named === undefined) return undefined;

  const ids = {
    pipeline: named.dlt_pipeline_info?.dlt_pipeline_id ?? named.pipeline_info?.pipeline_id,
    job: named.job_info?.job_id,
    app: named.app_id,
    alert: named.alert_id,
    genie_space: named.genie_space_id,
    dashboard: named.dashboard_id,
    legacy_dashboard: named.legacy_dashboard_id,
    query: named.sql_query_id,
    notebook: named.notebook_id,
  };

  return Object.entries(ids).find((entry): entry is [string, string] => entry[1] !== undefined);
}
