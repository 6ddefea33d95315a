import type { Tag } from '../../../model/inventory.js';
import type { TagAssociation } from '../aspects.js';
import { platformUrn, tagUrn } from '../urns.js';

/** DataHub dates a tag to the run. With no date, an unchanged tag need not be sent again. */
const ATTRIBUTION = { time: 0, actor: 'urn:li:corpuser:datahub', sourceDetail: {} };

export function tableTag({ name, value }: Tag): TagAssociation {
  return { tag: tagUrn(name, value), attribution: ATTRIBUTION };
}

export function fieldTag({ name, value }: Tag): TagAssociation {
  return {
    tag: tagUrn(name, value),
    attribution: { ...ATTRIBUTION, source: platformUrn('unity-catalog') },
  };
}
