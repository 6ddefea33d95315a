import { parseSchemaName } from '../admin-sql.js';
import { EVENT_RELATIONS } from '../event-relations.js';
import { RELATION_NAMES, type RelationName } from '../relations.js';

// A refresh adds a row to the log as it starts, and one after each stage. So the log tells which
// copies belong together, wherever the refresh stopped.

export const STARTED = 'started';

/** In the order of copying. What an admin is most likely to be refused comes last. */
export const STAGES = ['inventory', 'lineage', 'history', 'audit'].map((name) => ({
  name,
  relations: RELATION_NAMES.filter((relation) => stageOf(relation) === name),
}));

function stageOf(name: RelationName): string {
  return EVENT_RELATIONS.find(({ relation }) => relation === name)?.log ?? 'inventory';
}

export function locateLog(snapshotSchema: string): string[] {
  return [...parseSchemaName(snapshotSchema), 'snapshot_log'];
}
