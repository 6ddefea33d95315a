import { z } from 'zod';
import { byName, identity, type OpenMetadataApi } from './api.js';
import type { EntityAddress } from './naming.js';

export interface ServerEntity extends EntityAddress {
  id: string;
  /** The top-level columns, as the server spells them. */
  columns: string[];
}

const CAPACITY = 10_000;

const columns = z.array(z.object({ name: z.string() }));
const table = identity.extend({ columns });

const container = identity
  .extend({ dataModel: z.object({ columns: columns.nullish() }).nullish() })
  .transform(({ dataModel, ...rest }) => ({ ...rest, columns: dataModel?.columns ?? [] }));

/**
 * Looks up entities by FQN, on demand, with an LRU cache. It caches hits and 404s but never
 * failures, so that one timeout does not hide a table for the rest of the run.
 */
export class EntityCache {
  readonly #api: OpenMetadataApi;
  readonly #capacity: number;
  /** Least recently used first. It holds promises, so that concurrent lookups share a request. */
  readonly #known = new Map<string, Promise<ServerEntity | undefined>>();

  constructor(api: OpenMetadataApi, capacity = CAPACITY) {
    this.#api = api;
    this.#capacity = capacity;
  }

  async find(address: EntityAddress): Promise<ServerEntity | undefined> {
    const found = this.#known.get(cacheKey(address)) ?? this.#lookUp(address);
    this.#keep(address, found);

    try {
      return await found;
    } catch (error) {
      this.forget(address);

      throw error;
    }
  }

  remember(entity: ServerEntity): void {
    this.#keep(entity, Promise.resolve(entity));
  }

  forget(address: EntityAddress): void {
    this.#known.delete(cacheKey(address));
  }

  #keep(address: EntityAddress, found: Promise<ServerEntity | undefined>): void {
    this.forget(address);
    this.#known.set(cacheKey(address), found);

    const [oldest = ''] = this.#known.keys();
    if (this.#known.size > this.#capacity) this.#known.delete(oldest);
  }

  async #lookUp({ type, fqn }: EntityAddress): Promise<ServerEntity | undefined> {
    const found = await (type === 'table'
      ? this.#api.find(byName('tables', fqn, 'fields=columns'), table)
      : this.#api.find(byName('containers', fqn, 'fields=dataModel'), container));

    return (
      found && {
        type,
        id: found.id,
        fqn: found.fullyQualifiedName,
        columns: found.columns.map(({ name }) => name),
      }
    );
  }
}

function cacheKey({ type, fqn }: EntityAddress): string {
  return `${type} ${fqn}`;
}
