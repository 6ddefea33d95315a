import type { Aspect, EntityAspects } from '../entity.js';

/** One entry of a recipe's `transformers`. It rewrites one aspect of the entities that lakemap owns. */
export interface Transformer {
  aspect: string;
  entityTypes: string[];
  /** The recipe asks that what the server has be kept, so even a file gets a patch. */
  isPatch: boolean;
  /** Gives undefined for no aspect. `subjects` are the URNs to match: the entity's own, or its children's. */
  rewrite(incoming: Aspect | undefined, subjects: string[]): Aspect | undefined;
  /** For `is_container`: the values that a dataset with this URN is given, as one text. */
  givenTo?: ((urn: string) => string) | undefined;
  /** The domains that the recipe gives by a bare word, which must be their ids. */
  domainIds?: string[];
}

export interface Transformers {
  list: Transformer[];
  /** Why nothing may be published, if the recipe has a transformer that lakemap lacks. */
  refusal?: string | undefined;
}

export function rewritten<Entity extends EntityAspects>(
  entity: Entity,
  { aspect: name, rewrite }: Transformer,
  subjects: string[],
): Entity {
  const aspect = rewrite(entity.aspects[name], subjects);

  return aspect ? { ...entity, aspects: { ...entity.aspects, [name]: aspect } } : entity;
}
