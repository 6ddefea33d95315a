import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.js';
import { DEMO_HOME } from '../config/home.js';
import { committedView } from '../engine/runs.js';
import { listScopes } from '../engine/scopes.js';
import { listTables, type ReportedTable, readTables } from '../features/inventory/store/tables.js';
import { tableKey } from '../features/inventory/table-key.js';
import { type FoundNode, findNode } from '../features/lineage/find-node.js';
import { describeGap, isMissed } from '../features/runs/run-report.js';
import { collect } from '../model/collections.js';
import { LakemapError } from '../model/errors.js';
import type { Feature } from '../model/features.js';
import { type ObjectName, splitName } from '../model/names.js';
import type { View } from '../store/schema.js';
import { openStoreToRead, type Store, type StoreAddress } from '../store/store.js';
import { formatCount } from '../text/phrases.js';
import { didYouMean } from '../text/suggest.js';
import { remarkOnConfig, settingsFor } from './configs.js';
import type { Invocation } from './invocation.js';

const MOST_GAPS_SHOWN = 5;

/** What a command that only reads the map is given. */
export interface Reading {
  cli: Invocation;
  /** The last committed run. */
  view: View;
  config: Config;
}

/** Runs a command over the last committed run. It needs neither Temporal nor any credential. */
export function readStore<Result>(
  cli: Invocation,
  read: (reading: Reading) => Promise<Result>,
): Promise<Result> {
  const config = settingsFor(cli);
  remarkOnConfig(cli, config);

  return withCommittedView(cli.storeAt(config.store), (view, store) => {
    if (view.run === 0) {
      const place = config.store === undefined ? cli.home : store.label;

      const demo = join(cli.home, DEMO_HOME);
      const hint = existsSync(demo) ? ` The demo is in ${demo}.` : '';

      cli.remark(
        `No run has committed in ${place} yet. Run \`lakemap harvest\`, or name another home with --home.${hint}`,
      );
    }

    return read({ cli, view, config });
  });
}

/** Creates no home and no store: where there is none, the view is of an empty map. */
export async function withCommittedView<Result>(
  address: StoreAddress,
  read: (view: View, store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await openStoreToRead(address);

  try {
    return await read(await committedView(store.db), store);
  } finally {
    await store.close();
  }
}

/** Warns if any of these features could not be read, and returns whether it warned. */
export async function remarkOnGaps(
  cli: Invocation,
  view: View,
  features: readonly Feature[],
  place?: ObjectName,
): Promise<boolean> {
  const scopes = await listScopes(view, undefined, place);
  const gaps = scopes.filter((scope) => isMissed(scope) && features.includes(scope.feature));

  for (const gap of gaps.slice(0, MOST_GAPS_SHOWN))
    cli.remark(`Warning: ${gap.source}: ${describeGap(gap)}`);
  if (gaps.length > MOST_GAPS_SHOWN)
    cli.remark(`Warning: ${formatCount(gaps.length - MOST_GAPS_SHOWN)} more were not read.`);
  if (gaps.length > 0)
    cli.remark(
      'This result may be incomplete or old. `lakemap runs RUN` gives the causes and cures.',
    );

  return gaps.length > 0;
}

export function keyFromTyped(typed: string): string {
  return tableKey(typed.trim());
}

export async function requireTable(view: View, typed: string): Promise<ReportedTable> {
  const key = keyFromTyped(typed);
  const table = (await readTables(view, [key])).get(key);
  if (table) return table;

  throw await noSuchTable(view, typed);
}

/** A location, or a table that only lineage knows, can be asked about like any table. */
export async function requireNode(view: View, typed: string): Promise<FoundNode> {
  const found = await findNode(view, typed.trim());
  if (found) return found;

  throw await noSuchTable(view, typed);
}

export async function noSuchTable(view: View, typed: string): Promise<LakemapError> {
  const key = keyFromTyped(typed);
  const parts = splitName(key) ?? [key];

  const namesWith = async (text: string): Promise<string[]> =>
    (await collect(listTables(view, { name: text }))).flat().map((table) => table.fullName);

  const similar = await namesWith(parts.at(-1) ?? key);
  const hint =
    similar.length > 0
      ? ` Did you mean ${similar.slice(0, 3).join(', or ')}?`
      : didYouMean(key, await namesWith(parts.slice(0, -1).join('.')));

  return new LakemapError(
    'usage',
    `There is no table ${typed}.${hint || ' Write it as catalog.schema.table, or search with `lakemap tables TEXT`.'}`,
  );
}
