import type { Tag } from '../../../model/inventory.js';
import { INGESTION_ACTOR, type TagAssociation } from '../aspects.js';
import { tagUrn } from '../urns.js';

/** The URN of each level that a Lake Formation tag can come down from. */
export type Origins = Partial<Record<NonNullable<Tag['inherited_from']>, string>>;

export function associations(tags: Tag[], origins: Origins = {}): TagAssociation[] {
  return tags.map(({ name, value, inherited_from }) => {
    const tag = tagUrn(name, value);
    const origin = inherited_from && origins[inherited_from];
    if (origin === undefined) return { tag };

    const sourceDetail = { propagated: 'true', origin };

    return { tag, attribution: { time: 0, actor: INGESTION_ACTOR, sourceDetail } };
  });
}
