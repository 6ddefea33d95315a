import type { ReactNode } from 'react';
import type { GroupsPage, GroupTag } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { Checkbox } from '../components/controls.js';
import { useAddress } from '../navigation/use-address.js';
import { formatCount } from '../text/format.js';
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
          <TagFilter
            key={tag}
            {...TAGS[tag]}
            count={page?.tag_counts[tag]}
            isChecked={hidden.includes(tag)}
            onChange={(isHidden) => setHidden(tag, isHidden)}
          />
        ))}
        <TagFilter
          title="Dismissed"
          meaning="Someone has said that they are fine as they are"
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

interface TagFilterProps {
  title: string;
  meaning: string;
  count: number | undefined;
  isChecked: boolean;
  onChange: (isChecked: boolean) => void;
}

function TagFilter({ title, meaning, count, ...state }: TagFilterProps): ReactNode {
  return (
    <Checkbox title={meaning} {...state}>
      <span className="grow">{title}</span>
      {count !== undefined && <span className="small muted">{formatCount(count)}</span>}
    </Checkbox>
  );
}
