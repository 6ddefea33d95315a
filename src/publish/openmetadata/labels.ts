import type { Tag } from '../../model/inventory.js';
import { sortedUnique } from '../../text/phrases.js';
import { fqnOf } from './fqn.js';

export interface Label {
  tagFQN: string;
  source: 'Classification';
  labelType: 'Automated';
  state: 'Confirmed';
}

/** Every tag needs a classification, so tags with no value share this one. */
const VALUELESS = 'lakemap';

/** A tag's key becomes the classification, and its value becomes the tag. */
export function classify({ name, value }: Tag): [classification: string, tag: string] {
  return value ? [name, value] : [VALUELESS, name];
}

export function toLabels(tags: Tag[] = []): Label[] | undefined {
  if (tags.length === 0) return undefined;

  return sortedUnique(tags.map((tag) => fqnOf(...classify(tag)))).map((tagFQN) => ({
    tagFQN,
    source: 'Classification',
    labelType: 'Automated',
    state: 'Confirmed',
  }));
}
