import type { EventDataset } from './events.js';
import { type FacetName, type Facets, toFacets } from './facets.js';
import type { DatasetId } from './names.js';

/** A job or a dataset, with the names of the facets that the receiver has for it. */
export interface SentFacets extends DatasetId {
  facets: FacetName[];
}

/** A deleted facet must still have the fields that its schema requires. */
const EMPTY: Facets = {
  columnLineage: { fields: {} },
  documentation: { description: '' },
  schema: { fields: [] },
  sql: { query: '' },
};

/** A receiver keeps a facet that an event omits, so a lost facet must be sent marked as deleted. */
export function withLostFacets(
  { facets = {}, ...id }: EventDataset,
  earlier: SentFacets | undefined,
  mayRemove: boolean,
): { sent: EventDataset; held: SentFacets; owesRemovals: boolean } {
  const lost = (earlier?.facets ?? []).filter((name) => !(name in facets));
  const [deleted, deferred] = mayRemove ? [lost, []] : [[], lost];

  return {
    sent: { ...id, facets: { ...facets, ...deletionOf(deleted) } },
    held: { ...id, facets: [...(Object.keys(facets) as FacetName[]), ...deferred] },
    owesRemovals: deferred.length > 0,
  };
}

export function deletionOf(names: FacetName[]): Facets {
  return toFacets(
    Object.fromEntries(names.map((name) => [name, { ...EMPTY[name], _deleted: true }])),
  );
}
