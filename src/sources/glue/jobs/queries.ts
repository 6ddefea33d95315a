import type { RemoteDatabase } from '../../../model/jobs.js';
import type { ReportedEnd } from '../../../model/lineage.js';
import { analyser } from '../../../sql/analyser.js';
import { type Analysis, DIALECTS, type SqlDialect } from '../../../sql/lineage.js';
import { parseWrittenName } from '../../../sql/names.js';
import { datasetIn } from './jdbc.js';

export function dialectOf({ platform }: RemoteDatabase): SqlDialect | undefined {
  return DIALECTS.find((dialect) => dialect === platform);
}

/** What a JDBC source's query reads. Spark puts `dbtable` after a FROM, so it can have an alias. */
export function endsOfJdbcQuery(
  query: string,
  database: RemoteDatabase,
): Promise<Analysis<ReportedEnd[]>> {
  const sql = query.trimStart().startsWith('(') ? `SELECT * FROM ${query}` : query;

  return endsOf(sql, dialectOf(database), (parts) => ({
    dataset: datasetIn(database, parts.join('.')),
  }));
}

/** The catalog's tables that a SQL transform names. A name of one part is one of its inputs. */
export function endsOfTransform(sql: string, catalog: string): Promise<Analysis<ReportedEnd[]>> {
  return endsOf(sql, 'spark', ([schema, table, third]) =>
    schema && table && third === undefined
      ? { table: { catalog, schema, table }, type: null }
      : undefined,
  );
}

async function endsOf(
  sql: string,
  dialect: SqlDialect | undefined,
  toEnd: (parts: string[]) => ReportedEnd | undefined,
): Promise<Analysis<ReportedEnd[]>> {
  const analysis = await analyser.lineage({ sql, dialect });
  if ('failure' in analysis) return analysis;

  const references = analysis.result.flatMap(({ reads }) => reads.map(parseWrittenName));

  return {
    result: references.flatMap(
      (reference) => ('parts' in reference && toEnd(reference.parts)) || [],
    ),
  };
}
