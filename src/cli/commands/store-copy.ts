import { existsSync } from 'node:fs';
import { sum } from 'es-toolkit/math';
import { isPostgresUrl, passwordsIn } from '../../config/urls.js';
import { readLease } from '../../engine/lease.js';
import { isKind, LakemapError } from '../../model/errors.js';
import { listPublications } from '../../publish/ledger/publications.js';
import { type Copy, copyStore } from '../../store/copy.js';
import type { Db } from '../../store/schema.js';
import { openStore, sqlitePath } from '../../store/store.js';
import { watchHolders } from '../../temporal/holders.js';
import { counted } from '../../text/phrases.js';
import { settingsFor } from '../configs.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { printOne } from '../output/results.js';
import { withTemporal } from '../session.js';

export async function storeCopy(cli: Invocation, typedUrl: string | undefined): Promise<ExitCode> {
  const url = targetUrl(cli, typedUrl);
  const path = sqlitePath(cli.home);

  if (!existsSync(path)) {
    throw new LakemapError('usage', `There is no store at ${path}. Name its home with --home.`);
  }

  const { db, close } = await openStore(cli.storeAt(undefined));

  try {
    await printCopy(cli, path, await copyStore(db, url, () => refuseLiveRun(cli, db)));

    return EXIT.complete;
  } catch (error) {
    if (!isKind(error, 'busy')) throw error;

    cli.remark(`Skipped. ${error.message}`);

    return EXIT.skipped;
  } finally {
    await close();
  }
}

function targetUrl(cli: Invocation, typedUrl: string | undefined): string {
  const { store } = settingsFor(cli);
  const url = typedUrl ?? store;

  if (url === undefined || !isPostgresUrl(url)) {
    throw new LakemapError(
      'usage',
      'Name the PostgreSQL database as postgres://user:password@host/database, with any punctuation in the password percent-encoded: after `store copy`, in LAKEMAP_STORE, or as `store` in the config.',
    );
  }

  for (const password of passwordsIn(url)) cli.secrets.add(password);

  return url;
}

/** A run that was killed still holds its lease, so only Temporal can tell it from one at work. */
async function refuseLiveRun(cli: Invocation, db: Db): Promise<void> {
  const writers = [await readLease(db), ...(await listPublications(db, { status: 'running' }))];
  const holders = writers.flatMap(({ holder }) => holder ?? []);
  if (holders.length === 0) return;

  await withTemporal(cli, async ({ client }) => {
    for (const holder of holders) {
      if (!(await watchHolders(client).isLive(holder))) continue;

      throw new LakemapError(
        'busy',
        `The workflow ${holder.workflowId} is writing to the store. Let it end, or stop it, and copy again.`,
      );
    }
  });
}

function printCopy(cli: Invocation, source: string, { target, tables }: Copy): Promise<void> {
  const rows = sum(tables.map((table) => table.rows));

  return printOne(
    cli,
    { source, target, rows, tables },
    {
      headings: ['table', 'rows'],
      rows: () => tables.map((copied) => [copied.table, copied.rows]),
      text: () =>
        `Copied ${counted(rows, 'row')} to ${target}.\nGive its URL as \`store\` in the config, or in LAKEMAP_STORE. ${source} is unchanged.\n`,
    },
  );
}
