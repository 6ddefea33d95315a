import type { ReactNode } from 'react';
import type { GroupsPage, GroupTag } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { Checkbox } from '../components/controls.js';
import { useAddress } from '../navigation/addresses.js';
import { HIDDEN_BY_DEFAULT, TAGS } from './tags.js';

export function Filters({ page }: { page: GroupsPage | undefined }): ReactNode {
  const address = useAddress();
  const hidden: string[] =
    address.params.get('hide')?.split(',').filter(Boolean) ?? HIDDEN_BY_DEFAULT;

  const setHidden = (tag: GroupTag, isHidden: boolean): void => {
    const others = hidden.filter((each) => each !== tag);

    address.change({ hide: (isHidden ? [...others, tag] : others).join(','), page: undefined });
  };

  return (
    <>
      <AddressField param="q" label="Name" placeholder="Of a group or a table" />
      <AddressField param="catalog" label="Catalog starts with" placeholder="Any catalog" />
      <fieldset>
        <legend>Hide groups marked</legend>
        {(Object.keys(TAGS) as GroupTag[]).map((tag) => (
          <Checkbox
            key={tag}
            label={TAGS[tag].title}
            title={TAGS[tag].meaning}
            count={page?.tag_counts[tag]}
            isChecked={hidden.includes(tag)}
            onChange={(isHidden) => setHidden(tag, isHidden)}
          />
        ))}
        <Checkbox
          label="Dismissed"
          title="Someone has said that they are fine as they are"
          count={page?.dismissed_count}
          isChecked={address.get('dismissed') !== 'true'}
          onChange={(isHidden) =>
            address.change({ dismissed: isHidden ? undefined : true, page: undefined })
          }
        />
      </fieldset>
    </>
  );
}
