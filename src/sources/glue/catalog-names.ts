import { glueCatalogName, parseGlueCatalog } from '../../model/names.js';

/** The catalog that a reply names. What it leaves out is as in the catalog that it came from. */
export function catalogNear(
  catalog: string,
  named: { CatalogId?: string; Region?: string } | undefined,
): string {
  const { region = '', account = '' } = parseGlueCatalog(catalog) ?? {};

  return glueCatalogName({ region: named?.Region ?? region, account: named?.CatalogId ?? account });
}
