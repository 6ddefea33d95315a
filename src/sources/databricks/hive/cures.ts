import type { LakemapError } from '../../../model/errors.js';
import { backtick, HIVE_METASTORE } from '../../../model/names.js';
import { UNKNOWN_PRINCIPAL } from '../../../model/probe.js';
import { KeepsFailing } from '../statement-faults.js';

/** The Hive metastore has privileges of its own, and knows nothing of BROWSE. */
export function grantOnHive(principal: string | null, schema?: string): string {
  const place =
    schema === undefined
      ? `CATALOG ${HIVE_METASTORE}`
      : `SCHEMA ${HIVE_METASTORE}.${backtick(schema)}`;

  return `GRANT USAGE, READ_METADATA ON ${place} TO ${backtick(principal ?? UNKNOWN_PRINCIPAL)}`;
}

/** How to get past a refusal of one schema, or of the whole metastore. */
export function cureFor(error: LakemapError, principal: string | null, schema?: string): string {
  const setting =
    schema === undefined ? 'set include_hive_metastore: false' : 'deny it in schema_pattern';
  const lacksGrant = error.kind === 'denied' && !(error instanceof KeepsFailing);

  return lacksGrant
    ? `To leave it out, ${setting}. To read it, ask an admin to run: ${grantOnHive(principal, schema)};`
    : `To leave it out, ${setting}.`;
}
