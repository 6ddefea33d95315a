import type { StoreDialect } from '../../dialect.js';
import type { Db } from '../../schema.js';
import { maskStoredText } from './mask-stored-text.js';
import { restartLineage } from './restart-lineage.js';
import { splitSqlPolicies } from './split-sql-policies.js';
import { stopWriters } from './stop-writers.js';

const CHANGES: Array<(db: Db, dialect: StoreDialect) => Promise<void>> = [
  stopWriters,
  splitSqlPolicies,
  maskStoredText,
  restartLineage,
];

/** From the format of 0.1.0 to that of 0.2.0. */
export async function toFormat2(db: Db, dialect: StoreDialect): Promise<void> {
  for (const change of CHANGES) await change(db, dialect);
}
