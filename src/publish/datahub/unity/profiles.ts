import type { TableName } from '../../../model/names.js';
import type { Listing } from '../../sink.js';
import type { EntityAspects } from '../entity.js';
import { rulesOf, tableUrn } from '../naming.js';
import { profileRecord } from '../profiles.js';

export const unityProfiles: Listing<EntityAspects> = {
  name: 'unity profiles',

  async *read(estate, after) {
    const rules = rulesOf(estate);

    for await (const { items, cursor } of estate.list('profiles', after)) {
      const records = items.map(({ name, content }) =>
        profileRecord(content, {
          urn: tableUrn({ name: name as TableName }, rules),
          time: estate.run.startedAt,
          listsNoFields: true,
        }),
      );

      yield { items: records, cursor };
    }
  },
};
