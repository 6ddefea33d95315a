import { LakemapError } from '../../model/errors.js';
import { NO_WAREHOUSE, type Workspace } from '../../sources/databricks/config/workspace.js';
import {
  listWarehouses,
  type Warehouse,
} from '../../sources/databricks/warehouse/list-warehouses.js';
import { oneLine } from '../../text/printable.js';
import type { Invocation } from '../invocation.js';
import { choose } from './questions.js';

const MOST_NAMED = 10;

/** The `warehouse_id` to write, or undefined to leave it to the environment or the profile. */
export async function chooseWarehouse(
  cli: Invocation,
  workspace: Workspace,
  mayAsk: boolean,
): Promise<string | undefined> {
  if (workspace.warehouseId !== undefined) {
    cli.remark(
      `Using the warehouse ${workspace.warehouseId}, which DATABRICKS_WAREHOUSE_ID or the profile names. --warehouse-id and --no-warehouse override it.`,
    );

    return undefined;
  }

  const warehouses = await findWarehouses(cli, workspace);
  const [best, ...others] = warehouses;

  if (best === undefined) {
    cli.remark('With no warehouse, harvests read over REST. To use one, set warehouse_id.');

    return undefined;
  }

  if (mayAsk) {
    return choose(cli, 'Which SQL warehouse? It is started when a harvest needs it.', [
      ...warehouses.map((warehouse) => ({ label: describe(warehouse), value: warehouse.id })),
      { label: 'No warehouse: read over REST, which is slower', value: NO_WAREHOUSE },
    ]);
  }

  const lines = others.slice(0, MOST_NAMED).map((warehouse) => `  ${describe(warehouse)}`);
  if (others.length > MOST_NAMED) lines.push(`  and ${others.length - MOST_NAMED} more`);

  cli.remark(`Using the warehouse ${describe(best)}. --no-warehouse reads over REST instead.`);
  if (lines.length > 0) cli.remark(['Others, for --warehouse-id:', ...lines].join('\n'));

  return best.id;
}

/** Only warns on failure, since a config is useful even while its workspace is unreachable. */
async function findWarehouses(cli: Invocation, workspace: Workspace): Promise<Warehouse[]> {
  cli.remark(`Looking for SQL warehouses in ${workspace.origin}…`);

  try {
    const warehouses = await listWarehouses(workspace, cli.secrets);
    if (warehouses.length === 0) cli.remark('It has none that you may use.');

    return warehouses;
  } catch (error) {
    if (!(error instanceof LakemapError)) throw error;

    cli.remark(`Warning: ${error.message}`);

    return [];
  }
}

function describe({ id, name, state, cluster_size, enable_serverless_compute }: Warehouse): string {
  const facts = [id, enable_serverless_compute && 'serverless', cluster_size, state.toLowerCase()];

  return oneLine(`${name} (${facts.filter(Boolean).join(', ')})`).trim();
}
