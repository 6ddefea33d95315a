import { z } from 'zod';
import { remembered } from '../../model/collections.js';
import { LakemapError } from '../../model/errors.js';
import { byName, identity, type OpenMetadataApi } from './api.js';
import { EntityCache } from './entity-cache.js';

const standing = identity.extend({ deleted: z.boolean().nullish() });

/** What one attempt at publishing has learned of the server. */
export class OpenMetadataSession {
  readonly api: OpenMetadataApi;
  readonly directory: EntityCache;
  /** The collections that turned out to have no bulk call. */
  readonly withoutBulk = new Set<string>();
  readonly #ensured = new Map<string, Promise<string>>();
  readonly #newServices: string[] = [];

  constructor(api: OpenMetadataApi) {
    this.api = api;
    this.directory = new EntityCache(api);
  }

  /** Gives an entity's id, and makes it only if it is absent: a PUT could undo someone's settings. */
  ensure(collection: string, fqn: string, body: object): Promise<string> {
    const key = `${collection} ${fqn}`;

    // A failure is not kept, so that trying again asks the server again.
    return remembered(this.#ensured, key, () =>
      this.#findOrMake(collection, fqn, body).catch((error) => {
        this.#ensured.delete(key);

        throw error;
      }),
    );
  }

  async #findOrMake(collection: string, fqn: string, body: object): Promise<string> {
    const isService = collection.startsWith('services/');
    const found = await this.api.find(
      byName(collection, fqn, isService ? 'include=all' : ''),
      standing,
    );

    if (found?.deleted) {
      throw new LakemapError(
        'invalid',
        `The service ${fqn} has been deleted in OpenMetadata. Restore it, delete it for good, or name another in the sink's service_names.`,
      );
    }
    if (found) return found.id;

    const { id } = await this.api.put(collection, body);
    if (isService) this.#newServices.push(fqn);

    return id;
  }

  /** In a service that this attempt made, there is no one else's work to read first. */
  isNew(fqn: string): boolean {
    return this.#newServices.some((service) => fqn.startsWith(`${service}.`));
  }
}
