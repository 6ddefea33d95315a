import { LakemapError } from '../../model/errors.js';
import type { Lack } from '../../model/probe.js';
import { locate, quoteName } from './admin-sql.js';
import type { RestSurvey } from './rest/survey.js';
import type { SystemTables } from './system-tables.js';

export const NO_WAREHOUSE: Lack = {
  state: 'absent',
  problem: 'It takes a SQL warehouse, and the source has none.',
  cure: 'Set warehouse_id.',
};

/** The system tables of a workspace that has no warehouse to read them through. */
export function unreachableTables(lack: Lack, survey: RestSurvey): SystemTables {
  return {
    isLive: true,
    nameOf: (relation) => quoteName(locate(relation, undefined)),
    close: async () => {},

    survey: async (wanted) => ({
      relations: Object.fromEntries(wanted.map((relation) => [relation, lack])),
      now: Date.now(),
      principal: await survey.principal(),
      notes: [],
    }),

    query() {
      throw new LakemapError('missing', `${lack.problem} ${lack.cure}`);
    },
  };
}
