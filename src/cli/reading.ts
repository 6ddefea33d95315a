import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.js';
import { DEMO_HOME } from '../config/home.js';
import type { ReportSettings } from '../config/report-settings.js';
import { readSettings } from '../engine/run-settings.js';
import { committedView } from '../engine/runs.js';
import { listScopes } from '../engine/scopes.js';
import { describeGap, isMissed } from '../features/runs/run-report.js';
import type { Feature } from '../model/features.js';
import type { ObjectName } from '../model/names.js';
import type { View } from '../store/schema.js';
import { openStoreToRead, type Store, type StoreAddress } from '../store/store.js';
import { formatCount } from '../text/phrases.js';
import { remarkOnConfig, settingsFor } from './configs.js';
import type { Invocation } from './invocation.js';

const MOST_GAPS_SHOWN = 5;

/** What a command that only reads the map is given. */
export interface Reading {
  cli: Invocation;
  /** The last committed run. */
  view: View;
  config: Config;
  settings: ReportSettings;
}

/** Runs a command over the last committed run. It needs neither Temporal nor any credential. */
export function readStore<Result>(
  cli: Invocation,
  read: (reading: Reading) => Promise<Result>,
): Promise<Result> {
  const config = settingsFor(cli);
  remarkOnConfig(cli, config);

  return withCommittedView(cli.storeAt(config.store), async (view, store) => {
    if (view.run === 0) {
      const place = config.store === undefined ? cli.home : store.label;

      const demo = join(cli.home, DEMO_HOME);
      const hint = existsSync(demo) ? ` The demo is in ${demo}.` : '';

      cli.remark(
        `No run has committed in ${place} yet. Run \`lakemap harvest\`, or name another home with --home.${hint}`,
      );
    }

    return read({ cli, view, config, settings: await readSettings(view, config.reportSettings) });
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
