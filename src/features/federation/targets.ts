import type { SourceRecord } from '../../engine/source-records.js';
import type { Link } from '../../model/links.js';
import {
  glueCatalogName,
  parseGlueCatalog,
  type TableName,
  withInstance,
} from '../../model/names.js';
import type { ReportedTable } from '../inventory/store/tables.js';
import type { Remote } from './remote.js';

/** The sources and catalogs in the map that a connection could lead to. */
export interface KnownTargets {
  /** The id of the source that has the connection. */
  own: string;
  sources: SourceRecord[];
  glueCatalogs: string[];
}

/** `found` has the candidates that are harvested. If the match is in any doubt, none is chosen. */
export function targetOf(
  mirror: TableName,
  remote: Remote,
  known: KnownTargets,
  found: ReportedTable[],
): Link['target'] {
  const { region, account, instance, env, lowerCase } = remote.details;

  if (remote.platform === 'glue' && region && account) {
    return { table: { ...mirror, catalog: glueCatalogName({ region, account }) } };
  }

  const [only, rival] = found.filter((table) => isCertain(table, remote, known));
  if (only && !rival) return { table: only.name };

  const name = [remote.database, mirror.schema, mirror.table].filter(Boolean).join('.');
  const platform = remote.platform ?? '';

  return { dataset: { platform, instance, env, name: lowerCase ? name.toLowerCase() : name } };
}

/** The catalogs under which the map could hold what a foreign catalog mirrors. */
export function catalogsFor(remote: Remote, { sources, glueCatalogs }: KnownTargets): string[] {
  const { region, account, instance } = remote.details;

  if (remote.platform === 'glue') {
    return glueCatalogs.filter((name) => {
      const catalog = parseGlueCatalog(name);

      return (
        catalog?.region === (region ?? catalog?.region) &&
        catalog?.account === (account ?? catalog?.account)
      );
    });
  }

  if (remote.platform !== 'databricks' || remote.database === null) return [];

  const workspace = sources.find(({ host }) => host !== undefined && host === remote.host);

  return [withInstance(remote.database, instance ?? workspace?.filters.instance)];
}

function isCertain(
  table: ReportedTable,
  { platform, details, host }: Remote,
  { own, sources }: KnownTargets,
): boolean {
  if (platform === 'glue') {
    const isStamped = details.instance !== undefined && details.instance === table.stamp?.instance;

    return details.account !== undefined || isStamped;
  }

  const hosts = table.sources.map((id) => sources.find((source) => source.id === id)?.host);
  if (host !== undefined && hosts.includes(host)) return true;

  // Most metastores have a catalog called main, so the name alone does not identify one.
  const isElsewhere = host !== undefined && !hosts.includes(undefined);

  return !table.sources.includes(own) && (details.instance !== undefined || !isElsewhere);
}
