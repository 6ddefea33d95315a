import type { Listing } from '../sink.js';

/** An aspect as it goes on the wire, before it is made a string. No member of it is null. */
export type Aspect = Record<string, unknown>;

/** Some aspects of one of DataHub's entities: the body of a record. */
export interface EntityAspects {
  urn: string;
  /** `dataset`, `container` and so on. */
  type: string;
  /** By name. Each is whole, as an upsert would have it. */
  aspects: Record<string, Aspect>;
  /** Rows of time-series aspects, which are only ever added. */
  events?: { aspectName: string; aspect: Aspect }[];
  /** Whether it is soft-deleted once no source has it. A tag, a query or a sibling is not. */
  isOwned: boolean;
}

/** Lists one kind of record from the store, a page at a time. `listings.ts` names them all. */
export type Lister = Listing<EntityAspects>['read'];
