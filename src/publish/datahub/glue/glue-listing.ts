import type { Listing } from '../../sink.js';
import type { EntityAspects } from '../entity.js';

export function glueListing(
  name: string,
  read: Listing<EntityAspects>['read'],
): Listing<EntityAspects> {
  return { name: `glue ${name}`, read };
}
