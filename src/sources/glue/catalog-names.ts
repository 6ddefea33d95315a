import { glueCatalogName, parseGlueCatalog } from '../../model/names.js';

/** The catalog that a reply names. An account or region that it omits is taken from `catalog`. */
export function catalogNamedBy(
  catalog: string,
  named: { CatalogId?: string; Region?: string } | undefined,
): string {
  const { region = '', account = '' } = parseGlueCatalog(catalog) ?? {};

  return glueCatalogName({ region: named?.Region ?? region, account: named?.CatalogId ?? account });
}

export function accountOf(catalog: string): string | undefined {
  return parseGlueCatalog(catalog)?.account;
}
