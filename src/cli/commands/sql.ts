import { UNKNOWN_PRINCIPAL } from '../../model/probe.js';
import { grantsScript } from '../../sources/databricks/admin-sql.js';
import { exportScript } from '../../sources/databricks/export-script.js';
import { snapshotScript } from '../../sources/databricks/snapshot/snapshot-script.js';
import type { Invocation } from '../invocation.js';

const DEFAULT_SNAPSHOT_SCHEMA = 'main.lakemap_snapshot';

export function sqlSnapshot(
  cli: Invocation,
  schema: string | undefined,
  { days }: { days: number },
): Promise<void> {
  return cli.print(snapshotScript(schema ?? DEFAULT_SNAPSHOT_SCHEMA, days));
}

export function sqlGrants(
  cli: Invocation,
  principal: string | undefined,
  { catalog = ['<catalog>'], snapshot }: { catalog?: string[]; snapshot?: string },
): Promise<void> {
  const reader = principal ?? UNKNOWN_PRINCIPAL;

  return cli.print(
    grantsScript({ principal: reader, catalogs: catalog, snapshotSchema: snapshot }),
  );
}

export function sqlExport(cli: Invocation, { days }: { days: number }): Promise<void> {
  return cli.print(exportScript(days));
}

export async function sqlDemo(cli: Invocation, catalog: string): Promise<void> {
  const { demoScript } = await import('../../demo/sql/demo-script.js');

  return cli.print(demoScript(catalog));
}
