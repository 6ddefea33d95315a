import type { Config } from '../config/config.js';
import type { HolderWatch } from '../engine/open-run.js';
import { lastCommittedRun } from '../engine/runs.js';
import { listSources } from '../engine/source-records.js';
import type { WorkerContext } from '../engine/worker-context.js';
import { LakemapError } from '../model/errors.js';
import { NOTHING_PUBLISHED, type SinkResult } from '../model/publishing.js';
import type { Holder } from '../model/run.js';
import { withCompanions } from '../sources/source.js';
import type { Db } from '../store/schema.js';
import { didYouMean } from '../text/suggest.js';
import { putEntries, readEntries } from './ledger/entries.js';
import {
  createPublication,
  getPublication,
  listPublications,
  type Publication,
  updatePublication,
} from './ledger/publications.js';
import type { SinkConfig } from './sink-config.js';

export interface PublicationRequest {
  sink: string;
  holder: Holder;
  isFull: boolean;
}

/** With an `id`, the sink must also still point at the same server or file. */
export function sinkNamed({ sinks }: Config, name: string, id?: string): SinkConfig {
  const sink = sinks.find((each) => each.name === name && (id ?? each.id) === each.id);
  if (sink) return sink;

  const known = sinks.map((each) => each.name);
  const hint =
    known.length === 0 ? 'It has none.' : `It has: ${known.join(', ')}.${didYouMean(name, known)}`;

  throw new LakemapError('usage', `The config has no sink named ${name}. ${hint}`);
}

export function selectSinks(config: Config, names: string[] | undefined): SinkConfig[] {
  if (config.sinks.length === 0) {
    throw new LakemapError(
      'usage',
      'The config has no sinks. Add one: see docs/reference/sinks.md.',
    );
  }

  return names === undefined
    ? config.sinks
    : [...new Set(names)].map((name) => sinkNamed(config, name));
}

/** Refuses a store with none of the config's sources, since publishing it would empty each file. */
export async function runToPublish(db: Db, { sources }: Config): Promise<number> {
  const run = await lastCommittedRun(db);
  if (run === undefined)
    throw new LakemapError(
      'usage',
      'There is nothing to publish yet. Run `lakemap harvest` first.',
    );

  const stored = (await listSources({ db, run: run.id })).map(({ id }) => id);
  if (sources.flatMap(withCompanions).some(({ id }) => stored.includes(id))) return run.id;

  throw new LakemapError(
    'usage',
    `No run has read ${sources.map(({ id }) => id).join(', ')}. The store has: ${stored.join(', ') || 'no source'}. Run \`lakemap harvest\` first.`,
  );
}

/**
 * Makes a workflow the one that publishes the last committed run to a sink. It throws `busy` while
 * an older publication is live, since that one could overwrite newer records.
 */
export async function beginPublication(
  { config, store: { db } }: WorkerContext,
  holders: HolderWatch,
  { sink: name, holder, isFull }: PublicationRequest,
): Promise<number> {
  const { id: sink, type } = sinkNamed(config, name);

  const isOurs = (other: { holder: Holder }): boolean =>
    other.holder.executionId === holder.executionId;
  const listRunning = (): Promise<Publication[]> =>
    listPublications(db, { sink, status: 'running' });

  // An earlier attempt may have got this far. Of two that start together, the lower id goes first.
  const own =
    (await listRunning()).find(isOurs) ??
    (await createPublication(db, {
      sink,
      name,
      type,
      holder,
      isFull,
      run: await runToPublish(db, config),
      status: 'running',
      page: 0,
      startedAt: Date.now(),
      finishedAt: null,
      position: null,
      counts: NOTHING_PUBLISHED,
      notes: [],
      waiting: null,
      error: null,
    }));

  for (const rival of (await listRunning()).filter(({ id }) => id < own.id)) {
    if (await holders.isLive(rival.holder)) {
      throw new LakemapError(
        'busy',
        `The workflow ${rival.holder.workflowId} is still publishing to ${name}.`,
      );
    }

    await holders.terminate(rival.holder);
    await endPublication(db, rival.id, 'Its worker stopped, and a later workflow took over.');
  }

  await adoptInFlight(db, sink);
  await updatePublication(db, own, { run: await runToPublish(db, config), waiting: null });

  return own.id;
}

/** Adds to the ledger what failed publications were sending, so that it is retracted if it has gone. */
async function adoptInFlight(db: Db, sink: string): Promise<void> {
  const earlier = await listPublications(db, { sink });
  const lastComplete = earlier.findLastIndex(({ status }) => status === 'complete');

  for (const { inFlight = [] } of earlier.slice(lastComplete + 1)) {
    const keys = inFlight.map(({ key }) => key);
    const known = new Set((await readEntries(db, sink, keys)).map(({ key }) => key));
    const unknown = inFlight.filter(({ key }) => !known.has(key));

    await putEntries(db, sink, unknown);
  }
}

/** A publication also counts as failed if the server refused every record. */
export async function endPublication(
  db: Db,
  id: number,
  failure: string | undefined,
): Promise<SinkResult> {
  let publication = await getPublication(db, id);

  if (publication.status === 'running') {
    const { sent, unchanged, refused } = publication.counts;
    const refusal = publication.notes.find(({ code }) => code === 'record_refused');
    const tookNothing = refused > 0 && sent + unchanged === 0;
    const error =
      failure ?? (tookNothing ? `The server refused every record. ${refusal?.message}` : null);

    publication = await updatePublication(db, publication, {
      status: error === null ? 'complete' : 'failed',
      finishedAt: Date.now(),
      waiting: null,
      error,
    });
  }

  const { name, status, counts, error } = publication;

  return { sink: name, status, ...counts, error };
}

/** A workflow's own publication to a sink, if it got as far as beginning one. */
export async function publicationOf(
  db: Db,
  holder: Holder,
  name: string,
): Promise<Publication | undefined> {
  return (await listPublications(db, { workflow: holder.workflowId })).findLast(
    (each) => each.name === name && each.holder.executionId === holder.executionId,
  );
}
