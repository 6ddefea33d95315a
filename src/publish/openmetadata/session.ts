import QuickLRU from 'quick-lru';
import { z } from 'zod';
import { getOrCreate } from '../../model/collections.js';
import { LakemapError } from '../../model/errors.js';
import { byName, identity, type OpenMetadataApi } from './api.js';
import type { EntityAddress } from './naming.js';

export interface ServerEntity extends EntityAddress {
  id: string;
  /** The top-level columns, as the server spells them. */
  columns: string[];
}

const columns = z.array(z.object({ name: z.string() }));
const table = identity.extend({ columns });

const container = identity
  .extend({ dataModel: z.object({ columns: columns.nullish() }).nullish() })
  .transform(({ dataModel, ...rest }) => ({ ...rest, columns: dataModel?.columns ?? [] }));

const deletable = identity.extend({ deleted: z.boolean().nullish() });

/** What one attempt at publishing has learned about the server. */
export class OpenMetadataSession {
  readonly api: OpenMetadataApi;
  /** The collections that turned out to have no bulk endpoint. */
  readonly withoutBulk = new Set<string>();
  readonly #entities: Map<string, Promise<ServerEntity | undefined>>;
  readonly #ensured = new Map<string, Promise<string>>();
  readonly #newServices: string[] = [];

  constructor(api: OpenMetadataApi, cacheSize = 10_000) {
    this.api = api;
    this.#entities = new QuickLRU({ maxSize: cacheSize });
  }

  /** Looks up a table or a container. A 404 is cached too. */
  find(address: EntityAddress): Promise<ServerEntity | undefined> {
    return cached(this.#entities, cacheKey(address), () => this.#lookUp(address));
  }

  remember(entity: ServerEntity): void {
    this.#entities.set(cacheKey(entity), Promise.resolve(entity));
  }

  forget(address: EntityAddress): void {
    this.#entities.delete(cacheKey(address));
  }

  /** Returns an entity's id. It creates the entity only if absent, since a PUT could undo edits. */
  ensure(collection: string, fqn: string, body: object): Promise<string> {
    const key = `${collection} ${fqn}`;

    return cached(this.#ensured, key, () => this.#findOrCreate(collection, fqn, body));
  }

  /** Whether this attempt created the entity's service, so that there is nothing to read first. */
  isNew(fqn: string): boolean {
    return this.#newServices.some((service) => fqn.startsWith(`${service}.`));
  }

  async #lookUp({ type, fqn }: EntityAddress): Promise<ServerEntity | undefined> {
    const found = await (type === 'table'
      ? this.api.find(byName('tables', fqn, 'fields=columns'), table)
      : this.api.find(byName('containers', fqn, 'fields=dataModel'), container));
    if (found === undefined) return undefined;

    const { id, fullyQualifiedName, columns } = found;

    return { type, id, fqn: fullyQualifiedName, columns: columns.map(({ name }) => name) };
  }

  async #findOrCreate(collection: string, fqn: string, body: object): Promise<string> {
    const isService = collection.startsWith('services/');
    const path = byName(collection, fqn, isService ? 'include=all' : '');
    const found = await this.api.find(path, deletable);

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
}

/**
 * Caches a promise, so that concurrent callers share a request. A failure is not kept, or one
 * timeout would hide an entity for the rest of the run.
 */
function cached<Value>(
  cache: Map<string, Promise<Value>>,
  key: string,
  load: () => Promise<Value>,
): Promise<Value> {
  return getOrCreate(cache, key, () =>
    load().catch((error) => {
      cache.delete(key);

      throw error;
    }),
  );
}

function cacheKey({ type, fqn }: EntityAddress): string {
  return `${type} ${fqn}`;
}
