import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { isKind } from '../../../model/errors.js';
import { warning } from '../../../model/notes.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { waitFor } from '../../../network/waiting.js';
import type { ChangedRecord, ReadBack } from '../../sink.js';
import type { Aspect } from '../entity.js';
import type { Gms } from './gms.js';
import type { Memo } from './memo.js';
import { type Dialect, hasSharedColumnEdge, isApplied } from './patches.js';
import type { Proposal } from './proposals.js';

interface Write {
  key: string;
  earlier: Memo | undefined;
  proposal: Proposal;
}

interface Unstored extends Write {
  stored: Aspect | undefined;
}

const WRITES_PER_ASPECT = 20;
const READS_AT_ONCE = 8;
const FIRST_PAUSE_MS = 500;

/**
 * Reads back a sample of writes, because DataHub can acknowledge a write and then not store it. The
 * sample is the first writes of each aspect, which have had longest to leave the server's queue.
 */
export class WriteSample {
  readonly #gms: Gms;
  readonly #watcher: ReadWatcher;
  readonly #maxWaitMs: number;
  /** Keyed by aspect name, and then by URN. */
  readonly #writes = new Map<string, Map<string, Write>>();

  constructor(gms: Gms, watcher: ReadWatcher, maxWaitMs: number) {
    this.#gms = gms;
    this.#watcher = watcher;
    this.#maxWaitMs = maxWaitMs;
  }

  /** Samples patches, which can fail on stored data, and `status`, as a proxy for other aspects. */
  offer({ key, earlier }: ChangedRecord<unknown, Memo>, proposals: Proposal[]): void {
    for (const proposal of proposals) {
      const { changeType, aspectName, entityUrn } = proposal;
      const alike = this.#writes.get(aspectName) ?? new Map<string, Write>();

      if (changeType !== 'PATCH' && aspectName !== 'status') continue;
      if (alike.size >= WRITES_PER_ASPECT || alike.has(entityUrn)) continue;

      this.#writes.set(aspectName, alike.set(entityUrn, { key, earlier, proposal }));
    }
  }

  /** Stops checking these aspects, since a later write may undo the sampled one. */
  forget(proposals: Proposal[]): void {
    for (const { aspectName, entityUrn } of proposals)
      this.#writes.get(aspectName)?.delete(entityUrn);
  }

  async readBack(dialect: Dialect): Promise<ReadBack<Memo>> {
    try {
      const unstored = await this.#waitUntilStored(dialect);
      const reports = unstored.map((each) => ({ ...each, reason: explainUnstored(each) }));
      const byKey = new Map(reports.map((each) => [each.key, each]));

      return { unstored: [...byKey.values()], notes: [] };
    } catch (error) {
      if (!isKind(error, 'busy', 'denied', 'invalid', 'transient')) throw error;

      const message = `Could not check that DataHub has stored what it took. ${error.message}`;

      return { unstored: [], notes: [warning('writes_unchecked', message)] };
    }
  }

  async #waitUntilStored(dialect: Dialect): Promise<Unstored[]> {
    const { signal } = this.#watcher;
    const deadline = Date.now() + this.#maxWaitMs;

    const writes = [...this.#writes.values()].flatMap((alike) => [...alike.values()]);
    let unstored = await this.#unstoredOf(writes, dialect);

    for (let pause = FIRST_PAUSE_MS; unstored.length > 0; pause *= 2) {
      const wait = Math.min(pause, deadline - Date.now());
      if (wait <= 0) break;

      await waitFor(sleep(wait, undefined, { signal }), this.#watcher);
      unstored = await this.#unstoredOf(unstored, dialect);
    }

    return unstored;
  }

  async #unstoredOf(writes: Write[], dialect: Dialect): Promise<Unstored[]> {
    const read = async (write: Write): Promise<Unstored> => ({
      ...write,
      stored: await this.#gms.read(write.proposal.entityUrn, write.proposal.aspectName),
    });

    return (await pMap(writes, read, { concurrency: READS_AT_ONCE })).filter(
      ({ proposal: { changeType, aspectName, value }, stored }) =>
        changeType === 'PATCH'
          ? !isApplied(aspectName, value, stored ?? {}, dialect)
          : stored === undefined || stored.removed === true,
    );
  }
}

function explainUnstored({ proposal: { aspectName }, stored }: Unstored): string {
  const problem = `DataHub took its ${aspectName}, but has not stored that.`;

  if (stored && hasSharedColumnEdge(stored))
    return `${problem} It cannot patch lineage in which a column edge has several downstream columns. Split or delete that edge in DataHub.`;
  if (aspectName === 'siblings')
    return `${problem} Older servers cannot patch siblings: upgrade DataHub, or set emit_siblings: false.`;

  return `${problem} Its queue may be behind. If this recurs, set mode: SYNC to see the server's reason.`;
}
