import { FileOutput } from '../../file-output.js';
import type {
  Batch,
  Change,
  Erasure,
  Listing,
  Receipt,
  Remembered,
  Sink,
  SinkParts,
} from '../../sink.js';
import type { DataHubFileSettings } from '../config/sink.js';
import { datahubListings } from '../listings.js';
import { queryErasure } from './erasure.js';
import { type Outgoing, withSwitches } from './outgoing.js';
import { additions, membersOf, patchOf } from './patches.js';
import {
  fileForm,
  type Proposal,
  proposal,
  type Subject,
  type SystemMetadata,
  softDeletion,
  systemMetadataOf,
  wholeAspect,
  wireForm,
} from './proposals.js';

/** The entity to soft-delete on retraction, if lakemap owns it. */
interface Memo {
  owned?: Subject | undefined;
}

/** Writes one JSON array of proposals, which DataHub's `file` source can load. */
export class DataHubFileSink implements Sink<Outgoing, Memo> {
  readonly listings: Listing<Outgoing>[] = datahubListings().map(withSwitches);
  readonly holdsEverything = true;
  readonly batchSize = 200;
  readonly concurrency = 1;
  readonly #file: FileOutput;
  readonly #form: typeof fileForm;
  readonly #metadata: SystemMetadata;
  #separator = '\n';

  constructor({ path, nestsJson, pipeline }: DataHubFileSettings, { home }: SinkParts) {
    this.#file = new FileOutput(path, home);
    this.#form = nestsJson ? wireForm : fileForm;
    this.#metadata = systemMetadataOf(pipeline);
  }

  check(): Promise<string> {
    return this.#file.check();
  }

  async open(): Promise<void> {
    await this.#file.open();
    await this.#file.write('[');
  }

  async send({ items }: Batch<Change<Outgoing, Memo>>): Promise<Receipt<Memo>[]> {
    await this.#write(items.flatMap(({ body }) => proposalsOf(body)));

    return items.map(({ body: { urn, type, isOwned } }) => ({
      accepted: { owned: isOwned ? { urn, type } : undefined },
    }));
  }

  retract({ items }: Batch<Remembered<Memo>>): Promise<void> {
    return this.#write(
      items.flatMap(({ earlier: { owned } }) => (owned ? softDeletion(owned) : [])),
    );
  }

  isRetractable(_listing: string, { owned }: Memo): boolean {
    return owned !== undefined;
  }

  /** A query's key is its URN. The key of its usage has a space and a day after the URN. */
  holdsSql(_listing: string, { key }: Remembered<Memo>): boolean {
    return /^urn:li:query:\S+$/.test(key);
  }

  async eraseSql({ items }: Batch<Erasure<Memo>>): Promise<Memo[]> {
    await this.#write(items.flatMap(({ key }) => queryErasure(key)));

    return items.map(({ earlier }) => earlier);
  }

  async close(isWhole: boolean): Promise<void> {
    if (isWhole) await this.#file.write('\n]\n');

    await this.#file.close(isWhole);
  }

  async #write(proposals: Proposal[]): Promise<void> {
    if (proposals.length === 0) return;

    const lines = proposals.map((each) => JSON.stringify(this.#form(each, this.#metadata)));

    await this.#file.write(this.#separator + lines.join(',\n'));
    this.#separator = ',\n';
  }
}

function proposalsOf(entity: Outgoing): Proposal[] {
  const aspects = Object.entries(entity.aspects).flatMap(([name, aspect]) => {
    if (!entity.incremental.includes(name)) return wholeAspect(entity, name, aspect);

    const patch = additions(membersOf(name, aspect));

    return patch.length > 0 ? proposal(entity, 'PATCH', name, patchOf(name, patch, 'keyed')) : [];
  });

  const events = (entity.events ?? []).map(({ aspectName, aspect }) =>
    wholeAspect(entity, aspectName, aspect),
  );

  return [...aspects, ...events];
}
