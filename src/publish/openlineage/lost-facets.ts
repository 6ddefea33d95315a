import type { EventDataset } from './events.js';
import { type FacetName, type Facets, stamped } from './facets.js';
import type { DatasetId } from './names.js';

/** A job or a dataset, with the facets that a receiver has on it. */
export interface Held extends DatasetId {
  facets: FacetName[];
}

/** A deleted facet must still have what its schema requires. */
const EMPTY: Facets = {
  columnLineage: { fields: {} },
  documentation: { description: '' },
  schema: { fields: [] },
  sql: { query: '' },
};

/** A receiver keeps a facet that an event leaves out, so one that is lost must be sent as deleted. */
export function revise(
  { facets = {}, ...id }: EventDataset,
  earlier: Held | undefined,
  mayRemove: boolean,
): { sent: EventDataset; held: Held; owesRemovals: boolean } {
  const lost = (earlier?.facets ?? []).filter((name) => !(name in facets));
  const [deleted, owed] = mayRemove ? [lost, []] : [[], lost];

  return {
    sent: { ...id, facets: { ...facets, ...deletionOf(deleted) } },
    held: { ...id, facets: [...(Object.keys(facets) as FacetName[]), ...owed] },
    owesRemovals: owed.length > 0,
  };
}

export function deletionOf(names: FacetName[]): Facets {
  return stamped(
    Object.fromEntries(names.map((name) => [name, { ...EMPTY[name], _deleted: true }])),
  );
}
