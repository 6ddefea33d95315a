import type { Stamp } from './inventory.js';
import { glueCatalogName, parseGlueCatalog } from './names.js';

/** How DataHub's connector would name a source's tables. Other sources' edges need it too. */
export interface UrnRules {
  platform: string;
  instance?: string | undefined;
  env: string;
  lowerCase: boolean;
  /** Set with `include_metastore`, when it and the metastore's name replace the instance. */
  workspace?: string | undefined;
  /** By the name of the Glue catalog that owns a table. */
  catalogStamps?: Record<string, Stamp>;
  /** The region that a Glue source reads. */
  region?: string | undefined;
}

/**
 * A Glue catalog's entry in `catalog_to_platform_instance`. DataHub looks up every account under
 * the region that is being read, so a recipe may list another region's catalog that way.
 */
export function stampOfCatalog(
  { catalogStamps, region = '' }: Pick<UrnRules, 'catalogStamps' | 'region'>,
  catalog: string,
): Stamp | undefined {
  const { account = '' } = parseGlueCatalog(catalog) ?? {};

  return catalogStamps?.[catalog] ?? catalogStamps?.[glueCatalogName({ region, account })];
}
