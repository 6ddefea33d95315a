import { lines, locate, parseSchemaName, quoteName } from '../admin-sql.js';
import { copyStatements } from '../copy-statements.js';
import { type RelationName, relation, sqlTypeOf } from '../relations.js';
import { EXTRA_STAGES, locateLog, MAIN_STAGES, STARTED, type Stage } from './stages.js';

/** Replacing a table is atomic and keeps its grants, which dropping it would not. */
export function snapshotScript(snapshotSchema: string, lookbackDays: number): string {
  const log = quoteName(locateLog(snapshotSchema));
  const nameOf = (name: RelationName): string => quoteName(locate(name, snapshotSchema));

  const record = (stage: string): string =>
    `INSERT INTO ${log} SELECT '${stage}', current_timestamp(), current_user();`;

  const copy = ({ name, relations }: Stage): string[] => [
    ...relations.flatMap((each) => [
      '',
      copyStatements(each, { lookbackDays, into: nameOf(each) }),
    ]),
    '',
    record(name),
  ];

  const memberColumns = Object.entries(relation('group_membership').columns).map(
    ([column, type]) => `${column} ${sqlTypeOf(type)}`,
  );

  return lines(
    '-- Run this as a metastore admin, in order and in one session, stopping at any error. Do so each week:',
    "-- examples/snapshot-job in lakemap's package is a Databricks job that does.",
    '-- The copy shows what its maker can see, statement text included.',
    '-- `lakemap sql grants --snapshot SCHEMA` prints what its reader needs. A rerun keeps those grants.',
    `CREATE SCHEMA IF NOT EXISTS ${quoteName(parseSchemaName(snapshotSchema))};`,
    '',
    '-- No system table has the members of groups. The example job fills this table from SCIM.',
    '-- These statements never empty it. While it is empty, membership is not provided.',
    `CREATE TABLE IF NOT EXISTS ${nameOf('group_membership')}\n(${memberColumns.join(', ')});`,
    '',
    '-- From this log, lakemap tells how old the snapshot is, and whether a refresh stopped half-way.',
    `CREATE TABLE IF NOT EXISTS ${log}\n(stage STRING, logged_at TIMESTAMP, logged_by STRING);`,
    '',
    record(STARTED),
    ...MAIN_STAGES.flatMap(copy),
    '',
    '-- The snapshot can be harvested from here on. The rest adds jobs, reads by outside engines, shares,',
    '-- sizes, costs and masks. If the workspace refuses one of these tables or lacks it, delete that statement.',
    ...EXTRA_STAGES.flatMap(copy),
  );
}
