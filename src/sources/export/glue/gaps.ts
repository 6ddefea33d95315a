import { parseGlueCatalog } from '../../../model/names.js';
import type { Probe } from '../../../model/source.js';
import type { SavedIndex } from './saved-index.js';

export function indexOf({ memo }: Probe): SavedIndex {
  return memo as SavedIndex;
}

/** What is wrong with a file that cannot say whose it is, and so could be any in its region. */
export function gapNear(probe: Probe, catalog: string): string | undefined {
  return indexOf(probe).gaps[parseGlueCatalog(catalog)?.region ?? ''];
}
