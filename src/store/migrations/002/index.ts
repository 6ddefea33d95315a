import type { StoreDialect } from '../../dialect.js';
import type { Db } from '../../schema.js';
import { addChangeTracking } from './add-change-tracking.js';
import { addDecisions } from './add-decisions.js';
import { addEvidence } from './add-evidence.js';
import { addOwners } from './add-owners.js';
import { addPrecomputed } from './add-precomputed.js';
import { addVerification } from './add-verification.js';
import { indexObservations } from './index-observations.js';
import { maskStoredText } from './mask-stored-text.js';
import { mergeSeenLists } from './merge-seen-lists.js';
import { nameConsumers } from './name-consumers.js';
import { restartLineage } from './restart-lineage.js';
import type { Format1 } from './rows.js';
import { splitSqlPolicies } from './split-sql-policies.js';
import { stopWriters } from './stop-writers.js';

const CHANGES: Array<(db: Format1, dialect: StoreDialect) => Promise<void>> = [
  stopWriters,
  mergeSeenLists,
  splitSqlPolicies,
  maskStoredText,
  restartLineage,
  nameConsumers,
  addPrecomputed,
  addEvidence,
  addDecisions,
  addVerification,
  indexObservations,
  addChangeTracking,
  addOwners,
];

/** From the format of 0.1.0 to that of 0.2.0. */
export const TO_FORMAT_2 = CHANGES.map(
  (change) => (db: Db, dialect: StoreDialect) => change(db as unknown as Format1, dialect),
);
