import { groupBy } from '../../../model/collections.js';
import { BatchRefused } from '../../sink.js';
import type { DataHubRestSettings } from '../config/sink.js';
import type { Gms } from './gms.js';
import { chunkWithin } from './limits.js';
import { DEFINITION, type Proposal, type SystemMetadata, systemMetadataOf } from './proposals.js';
import { type DeliveryRoute, requestsFor } from './requests.js';

const ONE_BY_ONE: DeliveryRoute = { api: 'RESTLI', isQueued: false, proposalsPerRequest: 1 };

/** Writes proposals in concurrent requests, but never two at once for the same entity. */
export class Writer {
  readonly #gms: Gms;
  readonly #settings: DataHubRestSettings;
  readonly #metadata: SystemMetadata;
  /** The work in flight, with the URNs that each piece writes. These promises never reject. */
  readonly #inFlight = new Map<Promise<unknown>, Set<string>>();
  #definitions: Promise<unknown> = Promise.resolve();

  constructor(gms: Gms, settings: DataHubRestSettings) {
    this.#gms = gms;
    this.#settings = settings;
    this.#metadata = systemMetadataOf(settings.pipeline);
  }

  /** Returns or throws only once all of its requests have ended. */
  async write(proposals: Proposal[]): Promise<void> {
    await this.#define(proposals.filter(({ aspectName }) => aspectName === DEFINITION));

    const rest = proposals.filter(({ aspectName }) => aspectName !== DEFINITION);
    const batches = chunkWithin([...groupBy(rest, ({ entityUrn }) => entityUrn).values()], {
      most: this.#settings.proposalsPerRequest,
      sizeOf: (ofEntity) => ofEntity.length,
    });

    const failures: unknown[] = [];

    await Promise.all(
      batches.map((batch) =>
        this.#whenFree(new Set(batch.flat().map(({ entityUrn }) => entityUrn)), async () => {
          if (failures.length > 0) return;

          await this.#send(batch.flat(), this.#settings).catch((error) => failures.push(error));
        }),
      ),
    );

    // Prefer an outage to a refusal, since searching the batch for a bad record would be futile.
    if (failures.length > 0) {
      throw failures.find((error) => !(error instanceof BatchRefused)) ?? failures[0];
    }
  }

  /** DataHub refuses a property's values until its definition is stored, so later writes wait. */
  #define(definitions: Proposal[]): Promise<void> {
    const stored = this.#definitions.then(() => this.#send(definitions, ONE_BY_ONE));
    this.#definitions = stored.catch(() => {});

    return stored;
  }

  async #whenFree(urns: Set<string>, work: () => Promise<void>): Promise<void> {
    const mustWait = (): boolean =>
      this.#inFlight.size >= this.#settings.requestsAtOnce ||
      [...this.#inFlight.values()].some((taken) => [...urns].some((urn) => taken.has(urn)));

    while (mustWait()) await Promise.race(this.#inFlight.keys());

    const flight: Promise<unknown> = work().finally(() => this.#inFlight.delete(flight));
    this.#inFlight.set(flight, urns);

    await flight;
  }

  async #send(proposals: Proposal[], route: DeliveryRoute): Promise<void> {
    for (const request of requestsFor(proposals, route, this.#metadata)) {
      await this.#gms.write(request);
    }
  }
}
