import { parseSchemaName } from '../admin-sql.js';
import { EVENT_RELATIONS } from '../event-relations.js';
import { EXTRA_RELATIONS, type RelationName, SYSTEM_RELATIONS } from '../relations.js';

// A refresh adds a row to the log as it starts, and one after each stage. So the log tells which
// copies belong together, wherever the refresh stopped.

export const STARTED = 'started';

export interface Stage {
  name: string;
  relations: RelationName[];
}

/** In the order of copying. What an admin is most likely to be refused comes last. */
export const MAIN_STAGES = ['inventory', 'lineage', 'history'].map(toStage);

/** Each extra is a stage of its own, after the others, so that a refusal spoils no earlier copy. */
export const EXTRA_STAGES = EXTRA_RELATIONS.map(toStage);

function toStage(name: string): Stage {
  return { name, relations: SYSTEM_RELATIONS.filter((relation) => stageOf(relation) === name) };
}

function stageOf(name: RelationName): string {
  if (EXTRA_RELATIONS.includes(name)) return name;

  return EVENT_RELATIONS.find(({ relation }) => relation === name)?.log ?? 'inventory';
}

export function locateLog(snapshotSchema: string): string[] {
  return [...parseSchemaName(snapshotSchema), 'snapshot_log'];
}
