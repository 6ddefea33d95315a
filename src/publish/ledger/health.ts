import { isKind } from '../../model/errors.js';
import { BatchRefused, type ChangedRecord, type ServerFault, type Sink } from '../sink.js';

/** Several are kept, since a good record can fail because it refers to a bad one. */
const PROBES_KEPT = 3;

/** Enough to halve a batch down to its bad record, and no more. */
const MOST_FAULTS_BEFORE_A_WRITE = 20;

/** Tells a record that makes the server fail from a server that is down, by resending one that it has. */
export class ServerHealth {
  readonly #sink: Sink;
  #listing = '';
  #probes: ChangedRecord<unknown, unknown>[] = [];
  #faultsBeforeAWrite = 0;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /** Keeps a record that the server is known to have, as a probe. */
  remember(listing: string, { key, body }: ChangedRecord<unknown, unknown>, memo: unknown): void {
    const kept = listing === this.#listing ? this.#probes.slice(0, PROBES_KEPT - 1) : [];

    this.#listing = listing;
    this.#probes = [{ key, body, earlier: memo, isFull: true }, ...kept];
  }

  async isUpDespite(fault: ServerFault): Promise<boolean> {
    const listing = this.#listing;
    if (this.#probes.length === 0) return this.#answersReads(fault);

    for (const probe of this.#probes) {
      if (await isAnswered(this.#sink.send({ listing, items: [probe] }, false))) return true;
    }

    return false;
  }

  /** A read proves less than a write, so it is trusted only after a plain 500, and only a few times. */
  async #answersReads({ status }: ServerFault): Promise<boolean> {
    this.#faultsBeforeAWrite += 1;
    if (status !== 500 || this.#faultsBeforeAWrite > MOST_FAULTS_BEFORE_A_WRITE) return false;

    return isAnswered(this.#sink.check?.());
  }
}

async function isAnswered(request: Promise<unknown> | undefined): Promise<boolean> {
  try {
    await request;

    return true;
  } catch (error) {
    if (isKind(error, 'transient')) return false;
    if (error instanceof BatchRefused || isKind(error, 'denied')) return true;

    throw error;
  }
}
