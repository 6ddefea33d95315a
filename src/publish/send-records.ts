import type { Attempt } from '../engine/step.js';
import type { WorkerContext } from '../engine/worker-context.js';
import type { IdSet } from '../store/id-set.js';
import type { Db } from '../store/schema.js';
import { readMet } from './ledger/entries.js';
import { eraseUnmasked } from './ledger/erase.js';
import { findUnlisted } from './ledger/gone.js';
import { ServerHealth } from './ledger/health.js';
import { getPublication } from './ledger/publications.js';
import { readBack } from './ledger/read-back.js';
import { retractGone } from './ledger/retract.js';
import { sendPage } from './ledger/send-page.js';
import { PublishProgress } from './progress.js';
import { sinkNamed } from './publication.js';
import { createSink } from './registry.js';
import { type PublicationScope, refuseOutdatedRun, scopeOf } from './scope.js';
import type { Sink } from './sink.js';
import type { SinkConfig } from './sink-config.js';

export interface Sending {
  db: Db;
  config: SinkConfig;
  sink: Sink;
  scope: PublicationScope;
  progress: PublishProgress;
  health: ServerHealth;
  /** For a sink that holds everything: the keys that this attempt has given it. */
  written: Set<string>;
  /** The ids of the ledger's entries that this publication has come across. */
  met: IdSet;
}

/** Sends a sink what has changed since it last accepted anything, and retracts what has gone. */
export async function sendRecords(
  { config, store, sources }: WorkerContext,
  id: number,
  attempt: Attempt,
): Promise<void> {
  const { db } = store;
  const stored = await getPublication(db, id);
  const sinkConfig = sinkNamed(config, stored.name, stored.sink);

  const sink = await createSink(sinkConfig, {
    home: sources.home,
    network: config.network,
    secrets: config.secrets,
    watcher: {
      signal: attempt.signal,
      alive: attempt.beat,
      requested: () => {},
      waiting: () => {},
    },
  });

  const progress = new PublishProgress(db, stored, attempt, sink.holdsEverything);

  // This moves the checkpoint, so that an attempt which Temporal has given up on cannot.
  await progress.commit({ advances: false, waiting: stored.waiting });

  const scope = await scopeOf({ db, run: stored.run }, config);
  const sending = {
    db,
    config: sinkConfig,
    sink,
    scope,
    progress,
    health: new ServerHealth(sink),
    written: new Set<string>(),
    met: await readMet(db, id),
  };

  try {
    await sink.open();
    await sendListings(sending);
    await removeUnlisted(sending);
    await readBack(sending);
  } catch (error) {
    await sink.close(false).catch(() => {});

    throw error;
  }

  await sink.close(true);
  await progress.finish();
}

async function sendListings(sending: Sending): Promise<void> {
  const { sink, scope, progress } = sending;
  const { position } = progress.publication;

  const passes = sink.listings.flatMap((listing) =>
    scope.estates.map((estate) => ({ listing, estate })),
  );
  const current = passes.findIndex(
    ({ listing, estate }) =>
      listing.name === position?.listing && estate.source.id === position.source,
  );

  for (const [index, { listing, estate }] of passes.entries()) {
    if (index < current) continue;

    for await (const page of listing.read(
      estate,
      index === current ? position?.cursor : undefined,
    )) {
      await refuseOutdatedRun(estate.view);
      await sendPage(sending, { listing: listing.name, estate }, page);
    }
  }
}

async function removeUnlisted(sending: Sending): Promise<void> {
  const { db, progress, met } = sending;
  const { id, run } = progress.publication;

  await refuseOutdatedRun({ db, run });

  const unlisted = await findUnlisted(
    sending,
    (entry) => entry.publication === id || met.has(entry.id),
  );

  await retractGone(sending, await eraseUnmasked(sending, unlisted));
}
