import { type Attempt, Progress } from '../engine/progress.js';
import type { WorkerContext } from '../engine/worker-context.js';
import { markSeen, readSeen } from '../store/seen.js';
import { entriesSeenBy } from './ledger/entries.js';
import { eraseUnmasked } from './ledger/erase.js';
import { findUnlisted } from './ledger/gone.js';
import { ServerHealth } from './ledger/health.js';
import { getPublication } from './ledger/publications.js';
import { readBack } from './ledger/read-back.js';
import { retractGone } from './ledger/retract.js';
import { sendPage } from './ledger/send-page.js';
import type { Sending } from './ledger/sending.js';
import { PublicationTally } from './ledger/tally.js';
import { sinkNamed } from './publication.js';
import { createSink } from './registry.js';
import { refuseOutdatedRun, scopeOf } from './scope.js';
import { lastRunSent, settingsDigest, settledSince } from './settled-usage.js';
import type { SettledUsage } from './sink.js';

/** Sends a sink what has changed since it last accepted anything, and retracts what has gone. */
export async function sendRecords(
  { config, store, sources }: WorkerContext,
  id: number,
  attempt: Attempt,
): Promise<void> {
  const { db } = store;
  const stored = await getPublication(db, id);
  const sinkConfig = sinkNamed(config, stored.name, stored.sink);

  const progress = new Progress(attempt);
  const sink = await createSink(sinkConfig, {
    home: sources.home,
    network: config.network,
    secrets: config.secrets,
    watcher: progress.watcher,
  });

  const tally = new PublicationTally(db, stored, progress, sink.holdsEverything);

  const scope = await scopeOf({ db, run: stored.run }, config);
  const current = settingsDigest(scope);

  // If an earlier attempt had other settings, no digest describes all that was sent.
  const settings = stored.settings === undefined || stored.settings === current ? current : '';

  // This first commit fences off any earlier attempt that is still running.
  await tally.commit({ advances: false, waiting: stored.waiting, settings });

  const sending = {
    db,
    config: sinkConfig,
    sink,
    scope,
    tally,
    health: new ServerHealth(sink),
    written: new Set<string>(),
    seen: await readSeen(db, entriesSeenBy(id)),
  };

  try {
    await sink.open?.();

    const settled = await findSettled(sending);

    await sendListings(sending, settled);
    await removeUnlisted(sending, settled);
    await readBack(sending);
  } catch (error) {
    await sink.close?.(false).catch(() => {});

    throw error;
  }

  await sink.close?.(true);
  await tally.finish();
}

/** By source. */
type Settled = ReadonlyMap<string, SettledUsage>;

async function findSettled({ db, sink, scope, tally }: Sending): Promise<Settled> {
  const run = sink.dayOf && (await lastRunSent(db, tally.publication));
  const settled = new Map<string, SettledUsage>();

  if (run !== undefined)
    for (const each of scope.sourceViews)
      settled.set(each.source.id, await settledSince(run, each));

  return settled;
}

async function sendListings(sending: Sending, settled: Settled): Promise<void> {
  const { sink, scope, tally } = sending;
  const { position } = tally.publication;

  const passes = sink.listings.flatMap((listing) =>
    scope.sourceViews.map((sourceView) => ({ listing, sourceView })),
  );
  const current = passes.findIndex(
    ({ listing, sourceView }) =>
      listing.name === position?.listing && sourceView.source.id === position.source,
  );

  for (const [index, { listing, sourceView }] of passes.entries()) {
    if (index < current) continue;

    const after = index === current ? position?.cursor : undefined;

    for await (const page of listing.read(sourceView, after, settled.get(sourceView.source.id))) {
      await refuseOutdatedRun(sourceView.view);
      await sendPage(sending, { listing: listing.name, sourceView }, page);
    }
  }
}

async function removeUnlisted(sending: Sending, settled: Settled): Promise<void> {
  const { db, sink, tally, seen } = sending;
  const { id, run } = tally.publication;

  await refuseOutdatedRun({ db, run });

  const standing: number[] = [];

  const unlisted = await findUnlisted(sending, (entry) => {
    if (entry.publication === id || seen.has(entry.id)) return true;

    const day = entry.goneAt === undefined ? sink.dayOf?.(entry.key) : undefined;
    if (day === undefined || !settled.get(entry.source)?.days.has(day)) return false;

    standing.push(entry.id);

    return true;
  });

  tally.count('unchanged', standing.length);
  await tally.commit({ advances: false }, (transaction) =>
    markSeen(transaction, entriesSeenBy(id), standing),
  );

  await retractGone(sending, await eraseUnmasked(sending, unlisted));
}
