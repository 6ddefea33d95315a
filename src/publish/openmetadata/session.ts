import { z } from 'zod';
import { remembered } from '../../model/collections.js';
import { LakemapError } from '../../model/errors.js';
import { byName, identity, type OpenMetadataApi } from './api.js';
import { EntityCache } from './entity-cache.js';

const deletable = identity.extend({ deleted: z.boolean().nullish() });

/** What one attempt at publishing has learned about the server. */
export class OpenMetadataSession {
  readonly api: OpenMetadataApi;
  readonly entities: EntityCache;
  /** The collections that turned out to have no bulk endpoint. */
  readonly withoutBulk = new Set<string>();
  readonly #ensured = new Map<string, Promise<string>>();
  readonly #newServices: string[] = [];

  constructor(api: OpenMetadataApi) {
    this.api = api;
    this.entities = new EntityCache(api);
  }

  /** Returns an entity's id. It creates the entity only if absent, since a PUT could undo edits. */
  ensure(collection: string, fqn: string, body: object): Promise<string> {
    const key = `${collection} ${fqn}`;

    // Failures are not cached, so that a retry asks the server again.
    return remembered(this.#ensured, key, () =>
      this.#findOrCreate(collection, fqn, body).catch((error) => {
        this.#ensured.delete(key);

        throw error;
      }),
    );
  }

  async #findOrCreate(collection: string, fqn: string, body: object): Promise<string> {
    const isService = collection.startsWith('services/');
    const found = await this.api.find(
      byName(collection, fqn, isService ? 'include=all' : ''),
      deletable,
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

  /** Whether this attempt created the entity's service, so that there is nothing to read first. */
  isNew(fqn: string): boolean {
    return this.#newServices.some((service) => fqn.startsWith(`${service}.`));
  }
}
