import { z } from 'zod';
import {
  type Batch,
  BatchRefused,
  type Change,
  type Erasure,
  type Listing,
  type Receipt,
  type Remembered,
  type Sink,
  type SinkParts,
} from '../sink.js';
import { OpenMetadataApi } from './api.js';
import type { OpenMetadataSettings } from './config.js';
import { containers } from './kinds/containers.js';
import { edges } from './kinds/edges.js';
import { databases, schemas } from './kinds/parents.js';
import { queries } from './kinds/queries.js';
import { foreignKeys, tables } from './kinds/tables.js';
import { tags } from './kinds/tags.js';
import { usage } from './kinds/usage.js';
import { isRefusal, mapOrRefuse } from './map-or-refuse.js';
import { Naming } from './naming.js';
import type { RecordKind } from './record-kind.js';
import { OpenMetadataSession } from './session.js';

/** In the order of sending: each kind refers only to those before it. */
const KINDS: RecordKind[] = [
  tags,
  databases,
  schemas,
  tables,
  foreignKeys,
  containers,
  edges,
  queries,
  usage,
];

/** Publishes to an OpenMetadata server through its REST API. */
export class OpenMetadataSink implements Sink {
  readonly listings: Listing<unknown>[];
  readonly holdsEverything = false;
  readonly batchSize = 100;
  readonly concurrency = 2;
  readonly #session: OpenMetadataSession;

  constructor(settings: OpenMetadataSettings, parts: SinkParts) {
    const isOn = new Map<RecordKind, boolean>([
      [containers, settings.includeContainers],
      [queries, settings.includeQueries],
      [usage, settings.includeUsage],
    ]);

    this.#session = new OpenMetadataSession(new OpenMetadataApi(settings, parts));
    this.listings = KINDS.filter((kind) => isOn.get(kind) ?? true).map((kind) => ({
      name: kind.name,
      read: (estate, after) => kind.read(estate, new Naming(settings, estate), after),
    }));
  }

  async check(): Promise<string> {
    const { api } = this.#session;

    const about = await api.find('/system/version', z.object({ version: z.string() }));
    if (about === undefined) throw api.unrecognised({ status: 404 });

    // The version needs no token, so test the token with a read.
    api.read(await api.send('GET', '/tables?limit=1'), z.object({ data: z.array(z.unknown()) }));

    return `OpenMetadata ${about.version} takes the token.`;
  }

  async open(): Promise<void> {}

  send(
    { listing, items }: Batch<Change<unknown, unknown>>,
    mayRemove: boolean,
  ): Promise<Receipt<unknown>[]> {
    return kindNamed(listing).send(this.#session, items, mayRemove);
  }

  async retract({ listing, items }: Batch<Remembered<unknown>>): Promise<void> {
    const gone = items.map(({ earlier }) => earlier);
    const refusal = (await kindNamed(listing).retract?.(this.#session, gone))?.find(isRefusal);

    if (refusal) throw new BatchRefused(refusal.refused);
  }

  /** A null memo means that lakemap changed nothing on the server. */
  isRetractable(listing: string, earlier: unknown): boolean {
    return earlier !== null && kindNamed(listing).retract !== undefined;
  }

  canReturn(listing: string): boolean {
    return kindNamed(listing).canReturn === true;
  }

  presumedMemo(listing: string, body: unknown): unknown {
    return kindNamed(listing).presumedMemo?.(body);
  }

  holdsSql(listing: string, { earlier }: Remembered<unknown>): boolean {
    return earlier !== null && kindNamed(listing).eraseSql !== undefined;
  }

  async eraseSql({ listing, items }: Batch<Erasure<object>>): Promise<unknown[]> {
    const kind = kindNamed(listing);
    const memos = await mapOrRefuse(items, async ({ earlier, estate }) =>
      kind.eraseSql?.(this.#session, earlier, estate),
    );

    const refusal = memos.find(isRefusal);
    if (refusal) throw new BatchRefused(refusal.refused);

    return memos;
  }

  async close(): Promise<void> {}
}

function kindNamed(listing: string): RecordKind {
  const kind = KINDS.find(({ name }) => name === listing);
  if (kind) return kind;

  throw new Error(`The OpenMetadata sink has no listing named ${listing}.`);
}
