import { DBSQLClient } from '@databricks/sql';
import { raw } from 'sql-template-tag';
import { vi } from 'vitest';
import { collect } from '../../src/model/collections.js';
import { WarehouseConnection } from '../../src/sources/databricks/warehouse/connection.js';
import { Tokens } from '../../src/sources/databricks/warehouse/tokens.js';
import { onFinished } from './lifetime.js';

/** Each feature that is left on costs a harvest several statements. */
export const ONLY_LINEAGE = {
  include_tags: false,
  include_grants: false,
  include_table_constraints: false,
  include_usage_statistics: false,
  include_hive_metastore: false,
  include_consumer_names: false,
  include_audit_log: false,
  include_table_metrics: false,
  include_shares: false,
  include_masks_and_filters: false,
  include_job_triggers: false,
  include_job_costs: false,
};

export const ONLY_TABLES = { ...ONLY_LINEAGE, include_table_lineage: false };

/** Gives a function that opens connections to a project's warehouse, as one worker does. */
export function workerOf(project) {
  const { sources, secrets } = project.config();
  const shared = {
    secrets,
    tokens: new Tokens(sources[0].workspace, secrets),
    warehouses: new Map(),
  };

  return (hooks = {}) => {
    const quiet = { requested() {}, alive() {}, waiting() {} };
    const watcher = { signal: new AbortController().signal, ...quiet, ...hooks };
    const connection = new WarehouseConnection(sources[0], { ...shared, watcher });
    onFinished(() => connection.close());

    return connection;
  };
}

/** Signs in to a project's warehouse and runs one statement, where a harvest would run dozens. */
export function selectOne(project) {
  return collect(workerOf(project)().query(raw('SELECT 1')));
}

/** The driver waits for 6 s in all between its three attempts. For one test, it does not wait. */
export function skipDriverBackoff() {
  const defaults = DBSQLClient.getDefaultConfig();
  const spy = vi
    .spyOn(DBSQLClient, 'getDefaultConfig')
    .mockImplementation(() => ({ ...defaults, retryDelayMin: 0 }));

  onFinished(() => spy.mockRestore());
}
