import { parseGlueCatalog } from '../../../model/names.js';
import type { Probe } from '../../../model/probe.js';
import type { SavedIndex } from './saved-index.js';

export function indexOf({ memo }: Probe): SavedIndex {
  return memo as SavedIndex;
}

/** The warning for an empty file in the catalog's region, which could be any of its lists. */
export function gapInRegionOf(probe: Probe, catalog: string): string | undefined {
  return indexOf(probe).gaps[parseGlueCatalog(catalog)?.region ?? ''];
}
