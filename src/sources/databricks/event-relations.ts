import type { EventLog } from '../../model/watermarks.js';
import type { RelationName } from './relations.js';

export interface EventRelation {
  relation: RelationName;
  log: EventLog;
  /** The most precise column comes first. */
  timeColumns: string[];
}

/** The relations whose rows are read by date. */
export const EVENT_RELATIONS: EventRelation[] = [
  { relation: 'table_lineage', log: 'lineage', timeColumns: ['event_time', 'event_date'] },
  { relation: 'column_lineage', log: 'lineage', timeColumns: ['event_time', 'event_date'] },
  { relation: 'query_history', log: 'history', timeColumns: ['start_time'] },
  { relation: 'audit', log: 'audit', timeColumns: ['event_time', 'event_date'] },
];
