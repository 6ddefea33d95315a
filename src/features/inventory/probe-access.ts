import { type PinnedProbe, pinProbe, readProbe } from '../../engine/probes.js';
import { before } from '../../engine/runs.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import { recover } from '../../model/errors.js';
import type { Probe } from '../../model/probe.js';
import { startOfDay } from '../../model/time.js';
import type { SourceReader } from '../../sources/reader.js';
import { hashReads, type Source } from '../../sources/source.js';
import { listOwnScans } from '../verify/own-scans.js';

/** Asks a source, once in each run, what can be read. Returns whether anything can. */
export async function probeAccess(step: Step, source: Source): Promise<boolean> {
  const pinned = (await readProbe(step.view, source.id)) ?? (await probeAndPin(step, source));

  return 'probe' in pinned;
}

async function probeAndPin(step: Step, source: Source): Promise<PinnedProbe> {
  const readsHash = await hashReads(source);
  const tried = await step.reading(source, tryProbing);
  const others = {
    sources: step.context.config.sources,
    stored: await listSources(before(step.view)),
  };

  const complete = async (probe: Probe): Promise<Probe> => {
    const ownScans = await listOwnScans(step.view.db, startOfDay(probe.window.firstDay));

    return {
      ...(source.completeProbe?.(probe, others) ?? probe),
      ...(ownScans.length > 0 && { ownScans }),
      readsHash,
    };
  };

  const found = 'probe' in tried ? { probe: await complete(tried.probe) } : tried;

  return step.write(async (transaction) => {
    const isFirst = await pinProbe(transaction, source.id, found);
    if (isFirst && 'probe' in found) await step.note(transaction, source.id, found.probe.notes);

    return (await readProbe(transaction, source.id)) ?? found;
  });
}

/** A refusal fails only this source. An error that may pass is thrown, so that it is retried. */
async function tryProbing(reader: SourceReader): Promise<PinnedProbe> {
  const probe = await reader
    .probe()
    .catch(recover(['invalid', 'denied', 'missing'], ({ message }) => message));
  if (typeof probe === 'string') return { problem: probe };

  const { tables } = probe.access;

  return tables && 'problem' in tables
    ? { problem: `${tables.problem} ${tables.cure}` }
    : { probe };
}
