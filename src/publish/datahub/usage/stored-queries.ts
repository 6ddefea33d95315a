import { readStatements } from '../../../features/lineage/store/statements.js';
import { parseTableName } from '../../../model/names.js';
import type { QueryDay } from '../../../model/usage.js';
import type { SourceView } from '../../source-view.js';
import type { Namer } from '../naming.js';
import { queryUrn } from '../queries.js';

export interface QueryWithText extends QueryDay {
  sql: string;
}

/** Leaves out those whose text is not stored. */
export async function withTexts({ view }: SourceView, days: QueryDay[]): Promise<QueryWithText[]> {
  const ids = days.flatMap(({ statementId }) => statementId ?? []);
  const texts = await readStatements(view.db, ids);

  return days.flatMap((day) => {
    const sql = texts.get(day.statementId ?? '');

    return sql === undefined ? [] : { ...day, sql };
  });
}

/** `target` is the URN of a table that it writes. */
export function urnOfQuery({ sql, hasManyTargets }: QueryWithText, target?: string): string {
  return queryUrn(sql, hasManyTargets ? target : undefined);
}

export function urnsOfTables(keys: string[], namer: Namer): string[] {
  return keys.flatMap((key) => parseTableName(key) ?? []).map((name) => namer.table(name));
}
