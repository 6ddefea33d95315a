import { groupBy } from '../../../model/collections.js';
import { BatchRefused } from '../../sink.js';
import type { DataHubRestSettings } from '../config/sink.js';
import type { Gms } from './gms.js';
import { packed } from './limits.js';
import { DEFINITION, type Proposal, type SystemMetadata, systemMetadataOf } from './proposals.js';
import { type DeliveryRoute, requestsFor } from './requests.js';

const ONE_BY_ONE: DeliveryRoute = { api: 'RESTLI', isQueued: false, proposalsPerRequest: 1 };

/** Writes proposals, many requests at once, but never two about one entity. */
export class Writer {
  readonly #gms: Gms;
  readonly #settings: DataHubRestSettings;
  readonly #metadata: SystemMetadata;
  /** Each piece of work in flight, with the URNs that it writes. None of them rejects. */
  readonly #inFlight = new Map<Promise<unknown>, Set<string>>();
  #definitions: Promise<unknown> = Promise.resolve();

  constructor(gms: Gms, settings: DataHubRestSettings) {
    this.#gms = gms;
    this.#settings = settings;
    this.#metadata = systemMetadataOf(settings.pipeline);
  }

  /** Whether it succeeds or fails, none of its requests is in flight when it ends. */
  async write(proposals: Proposal[]): Promise<void> {
    await this.#define(proposals.filter(({ aspectName }) => aspectName === DEFINITION));

    const rest = proposals.filter(({ aspectName }) => aspectName !== DEFINITION);
    const parcels = packed([...groupBy(rest, ({ entityUrn }) => entityUrn).values()], {
      most: this.#settings.proposalsPerRequest,
      sizeOf: (ofEntity) => ofEntity.length,
    });

    const failures: unknown[] = [];

    await Promise.all(
      parcels.map((parcel) =>
        this.#inTurn(new Set(parcel.flat().map(({ entityUrn }) => entityUrn)), async () => {
          if (failures.length > 0) return;

          await this.#send(parcel.flat(), this.#settings).catch((error) => failures.push(error));
        }),
      ),
    );

    // An outage comes first, since no search for a bad record would get past it.
    if (failures.length > 0) {
      throw failures.find((error) => !(error instanceof BatchRefused)) ?? failures[0];
    }
  }

  /** A value is refused until its property's definition is stored, so every later write waits for that. */
  #define(definitions: Proposal[]): Promise<void> {
    const stored = this.#definitions.then(() => this.#send(definitions, ONE_BY_ONE));
    this.#definitions = stored.catch(() => {});

    return stored;
  }

  async #inTurn(urns: Set<string>, work: () => Promise<void>): Promise<void> {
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
