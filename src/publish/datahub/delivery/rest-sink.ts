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
import { type DomainChange, safeDomainWrites, separateDomainChanges } from './domains.js';
import { holdsSql, planErasure } from './erasure.js';
import { withinServerLimits } from './fit.js';
import { Gms } from './gms.js';
import { mostAspectBytes } from './limits.js';
import type { Memo } from './memo.js';
import { type Outgoing, withSwitches } from './outgoing.js';
import type { Dialect } from './patches.js';
import { type PatchOptions, planChange, planRetraction } from './plan.js';
import type { Proposal } from './proposals.js';
import { WriteSample } from './sample.js';
import { faultOf } from './urn-rules.js';
import { Writer } from './writer.js';

interface PreparedChange {
  change: Change<Outgoing, Memo>;
  writes: Proposal[];
  domainChanges: DomainChange[];
  receipt: Receipt<Memo>;
}

/** Sends changed aspects to a DataHub server. */
export class DataHubRestSink implements Sink<Outgoing, Memo> {
  readonly listings: Listing<Outgoing>[];
  readonly holdsEverything = false;
  readonly batchSize: number;
  readonly concurrency: number;
  readonly #gms: Gms;
  readonly #writer: Writer;
  readonly #patchOptions: PatchOptions;
  readonly #sample: WriteSample;

  constructor(settings: DataHubRestSettings, parts: SinkParts) {
    const mostBytes = mostAspectBytes(settings.isQueued);

    this.listings = datahubListings().map((listing) =>
      withinServerLimits(withSwitches(listing), mostBytes),
    );
    this.batchSize = settings.proposalsPerRequest;
    this.concurrency = settings.requestsAtOnce;
    this.#gms = new Gms(settings.server, parts);
    this.#writer = new Writer(this.#gms, settings);
    this.#patchOptions = { dialect: 'keyed', mostBytes };

    const maxWaitMs = settings.isQueued ? settings.server.timeoutMs : 0;
    this.#sample = new WriteSample(this.#gms, parts.watcher, maxWaitMs);
  }

  async check(): Promise<string> {
    const version = await this.#gms.greet();

    // The handshake needs no token, so test the token with a read.
    await this.#gms.read(datasetUrn({ platform: 'lakemap', name: 'none', env: 'PROD' }), 'status');

    return `${this.#gms.name}${version ? `, ${version},` : ''} lets lakemap read. No write was tried.`;
  }

  async open(): Promise<void> {
    this.#patchOptions.dialect = dialectOf(await this.#gms.greet());
  }

  async send(
    { items }: Batch<Change<Outgoing, Memo>>,
    mayRemove: boolean,
  ): Promise<Receipt<Memo>[]> {
    const prepared = items.map((change) => this.#prepare(change, mayRemove));

    await this.#writer.write(prepared.flatMap(({ writes }) => writes));

    const domainChanges = prepared.flatMap((each) => each.domainChanges);
    await this.#writer.write(await safeDomainWrites(domainChanges, this.#gms));

    for (const { change, writes } of prepared) this.#sample.offer(change, writes);

    return prepared.map(({ receipt }) => receipt);
  }

  retract({ items }: Batch<Remembered<Memo>>): Promise<void> {
    return this.#writeRemovals(
      items.flatMap(({ earlier }) => planRetraction(earlier, this.#patchOptions)),
    );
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
    const plans = items.map(({ earlier }) => planErasure(earlier, this.#patchOptions));

    await this.#writeRemovals(plans.flatMap(({ proposals }) => proposals));

    return plans.map(({ memo }) => memo);
  }

  readBack(): Promise<ReadBack<Memo>> {
    return this.#sample.readBack(this.#patchOptions.dialect);
  }

  async close(): Promise<void> {}

  #writeRemovals(proposals: Proposal[]): Promise<void> {
    this.#sample.forget(proposals);

    return this.#writer.write(proposals);
  }

  #prepare(change: Change<Outgoing, Memo>, mayRemove: boolean): PreparedChange {
    const problem = faultOf(change.body.urn);

    if (problem) {
      return {
        change,
        writes: [],
        domainChanges: [],
        receipt: { refused: `DataHub takes no URN that ${problem}.` },
      };
    }

    const { proposals, memo, owesRemovals } = planChange(change, mayRemove, this.#patchOptions);

    return {
      change,
      ...separateDomainChanges(proposals, change.earlier),
      receipt: { accepted: memo, owesRemovals },
    };
  }
}

/** A server that reports no version, such as one built from source, is assumed to be recent. */
function dialectOf(version: string | undefined): Dialect {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(version ?? '')?.map(Number) ?? [];

  return major === 0 || (major === 1 && Number(minor) < 6) ? 'plain' : 'keyed';
}
