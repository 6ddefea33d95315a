import type {
  Batch,
  Change,
  Erasure,
  Listing,
  ReadBack,
  Receipt,
  Remembered,
  Sink,
  SinkParts,
} from '../../sink.js';
import type { DataHubRestSettings } from '../config/sink.js';
import { datahubListings } from '../listings.js';
import { isViewQuery } from '../queries.js';
import { datasetUrn } from '../urns.js';
import { harmlessMoves, type Move, setMovesAside } from './domains.js';
import { holdsSql, planErasure } from './erasure.js';
import { fitted } from './fit.js';
import { Gms } from './gms.js';
import { mostAspectBytes } from './limits.js';
import type { Memo } from './memo.js';
import { type Outgoing, withSwitches } from './outgoing.js';
import type { Dialect } from './patches.js';
import { type Patching, planChange, planRetraction } from './plan.js';
import type { Proposal } from './proposals.js';
import { WriteSample } from './sample.js';
import { faultOf } from './urn-rules.js';
import { Writer } from './writer.js';

interface Sending {
  change: Change<Outgoing, Memo>;
  writes: Proposal[];
  moves: Move[];
  receipt: Receipt<Memo>;
}

/** Sends a DataHub server the aspects that have changed. */
export class DataHubRestSink implements Sink<Outgoing, Memo> {
  readonly listings: Listing<Outgoing>[];
  readonly holdsEverything = false;
  readonly batchSize: number;
  readonly concurrency: number;
  readonly #gms: Gms;
  readonly #writer: Writer;
  readonly #patching: Patching;
  readonly #sample: WriteSample;

  constructor(settings: DataHubRestSettings, parts: SinkParts) {
    const mostBytes = mostAspectBytes(settings.isQueued);

    this.listings = datahubListings().map((listing) => fitted(withSwitches(listing), mostBytes));
    this.batchSize = settings.proposalsPerRequest;
    this.concurrency = settings.requestsAtOnce;
    this.#gms = new Gms(settings.server, parts);
    this.#writer = new Writer(this.#gms, settings);
    this.#patching = { dialect: 'keyed', mostBytes };

    const patienceMs = settings.isQueued ? settings.server.timeoutMs : 0;
    this.#sample = new WriteSample(this.#gms, parts.watcher, patienceMs);
  }

  async check(): Promise<string> {
    const version = await this.#gms.greet();

    // The greeting needs no token, and any read does.
    await this.#gms.read(datasetUrn({ platform: 'lakemap', name: 'none', env: 'PROD' }), 'status');

    return `${this.#gms.name}${version ? `, ${version},` : ''} lets lakemap read. No write was tried.`;
  }

  async open(): Promise<void> {
    this.#patching.dialect = dialectOf(await this.#gms.greet());
  }

  async send(
    { items }: Batch<Change<Outgoing, Memo>>,
    mayRemove: boolean,
  ): Promise<Receipt<Memo>[]> {
    const sendings = items.map((change) => this.#prepare(change, mayRemove));

    await this.#writer.write(sendings.flatMap(({ writes }) => writes));

    const moves = sendings.flatMap((sending) => sending.moves);
    await this.#writer.write(await harmlessMoves(moves, this.#gms));

    for (const { change, writes } of sendings) this.#sample.offer(change, writes);

    return sendings.map(({ receipt }) => receipt);
  }

  retract({ items }: Batch<Remembered<Memo>>): Promise<void> {
    return this.#takeAway(items.flatMap(({ earlier }) => planRetraction(earlier, this.#patching)));
  }

  isRetractable(_listing: string, { isOwned, added }: Memo): boolean {
    return isOwned || added !== undefined;
  }

  canReturn(_listing: string, { urn, isOwned }: Memo): boolean {
    return isOwned || isViewQuery(urn);
  }

  presumedMemo(_listing: string, { urn, type, isOwned }: Outgoing): Memo | undefined {
    return isOwned && !faultOf(urn) ? { urn, type, isOwned, marks: {} } : undefined;
  }

  holdsSql(_listing: string, { earlier }: Remembered<Memo>): boolean {
    return holdsSql(earlier);
  }

  async eraseSql({ items }: Batch<Erasure<Memo>>): Promise<Memo[]> {
    const plans = items.map(({ earlier }) => planErasure(earlier, this.#patching));

    await this.#takeAway(plans.flatMap(({ proposals }) => proposals));

    return plans.map(({ memo }) => memo);
  }

  readBack(): Promise<ReadBack<Memo>> {
    return this.#sample.readBack(this.#patching.dialect);
  }

  async close(): Promise<void> {}

  #takeAway(proposals: Proposal[]): Promise<void> {
    this.#sample.forget(proposals);

    return this.#writer.write(proposals);
  }

  #prepare(change: Change<Outgoing, Memo>, mayRemove: boolean): Sending {
    const fault = faultOf(change.body.urn);

    if (fault) {
      return {
        change,
        writes: [],
        moves: [],
        receipt: { refused: `DataHub takes no URN that ${fault}.` },
      };
    }

    const { proposals, memo, owesRemovals } = planChange(change, mayRemove, this.#patching);

    return {
      change,
      ...setMovesAside(proposals, change.earlier),
      receipt: { accepted: memo, owesRemovals },
    };
  }
}

/** A server that gives no release, as one built from source may not, is taken for a new one. */
function dialectOf(version: string | undefined): Dialect {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(version ?? '')?.map(Number) ?? [];

  return major === 0 || (major === 1 && Number(minor) < 6) ? 'plain' : 'keyed';
}
