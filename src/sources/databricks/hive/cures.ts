import { backtick, HIVE_METASTORE } from '../../../model/names.js';
import { UNKNOWN_PRINCIPAL } from '../../../model/probe.js';

/** The Hive metastore has privileges of its own, and knows nothing of BROWSE. */
export function grantOnHive(principal: string | null, schema?: string): string {
  const place =
    schema === undefined
      ? `CATALOG ${HIVE_METASTORE}`
      : `SCHEMA ${HIVE_METASTORE}.${backtick(schema)}`;

  return `GRANT USAGE, READ_METADATA ON ${place} TO ${backtick(principal ?? UNKNOWN_PRINCIPAL)}`;
}

export function cureForDenial(principal: string | null, schema?: string): string {
  return `${howToLeaveOut(schema)} To read it, ask an admin to run: ${grantOnHive(principal, schema)};`;
}

export function howToLeaveOut(schema?: string): string {
  return schema === undefined
    ? 'To leave it out, set include_hive_metastore: false.'
    : 'To leave it out, deny it in schema_pattern.';
}
