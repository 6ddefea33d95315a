import type { SourceRecord } from '../../engine/source-records.js';
import { isDerived, readRecords } from '../../features/inventory/store/records.js';
import { getOrCreate } from '../../model/collections.js';
import { LakemapError } from '../../model/errors.js';
import type { Stamp, Table } from '../../model/inventory.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { Link } from '../../model/links.js';
import {
  type DatasetName,
  keyOf,
  parseGlueCatalog,
  parseTableName,
  type TableName,
  withInstance,
  withoutInstance,
} from '../../model/names.js';
import { stampOfCatalog, type UrnRules } from '../../model/urn-rules.js';
import { platformOf } from '../../sources/registry.js';
import type { Source } from '../../sources/source.js';
import type { SourceView } from '../source-view.js';
import { type DatasetUrnParts, datasetUrn, escaped } from './urns.js';

/** Gives a node of the map the URN under which the source that owns it publishes it. */
export interface Namer {
  /** `stamp` says where a table lives, for one that the map lacks. */
  table(name: TableName, stamp?: Stamp): string;
  node(node: LineageNode, stamp?: Stamp): string;
  /** As the table's schema spells it, since a field's URN minds case. */
  column(node: LineageNode, written: string): string;
}

export interface Rules extends UrnRules {
  metastore?: string | undefined;
}

const PLATFORM_OF_SCHEME = new Map([
  ['s3a', 's3'],
  ['s3n', 's3'],
  ['gs', 'gcs'],
  ['abfs', 'abs'],
  ['abfss', 'abs'],
  ['wasb', 'abs'],
  ['wasbs', 'abs'],
]);

const URI = /^([a-z][a-z0-9+.-]*):\/*(.*)$/is;
const AZURE_ACCOUNT = /^([^/@]+)@[^/]*/;

/** The rules of the source that is being published. */
export function rulesOf({ source, sources }: SourceView): Rules {
  const rules = source.urns;
  const { metastore, groupsOf } = sources.get(source.id) ?? {};

  if (rules.workspace !== undefined && metastore === undefined && groupsOf === undefined) {
    throw new LakemapError(
      'invalid',
      `The source ${source.id} was last read without include_metastore, so its metastore's name is not known. Run \`lakemap harvest\`.`,
    );
  }

  return { ...rules, metastore };
}

/** A table of the source whose rules these are. */
export function tableUrn({ name, stamp }: Pick<Table, 'name' | 'stamp'>, rules: Rules): string {
  const dotted = dottedName(name, rules);

  if (parseGlueCatalog(name.catalog)) {
    const { instance, env = rules.env } = stamp ?? stampOfCatalog(rules, name.catalog) ?? rules;

    return urnOf({ platform: rules.platform, instance, env, name: dotted }, rules);
  }

  return urnOf({ ...rules, instance: rules.workspace ?? rules.instance, name: dotted }, rules);
}

/** The name part of a table's URN, without the instance. */
export function dottedName({ catalog, schema, table }: TableName, rules: Rules): string {
  if (parseGlueCatalog(catalog)) return `${schema}.${table}`;

  const metastore = rules.workspace && rules.metastore?.replaceAll(' ', '_');

  return [metastore, withoutInstance(catalog, rules.instance), schema, table]
    .filter(Boolean)
    .join('.');
}

/** A folder or a file. It never has an instance. */
export function locationUrn(location: string, rules: Rules): string {
  const [, written = 'file', path = location] = URI.exec(location) ?? [];
  const platform = PLATFORM_OF_SCHEME.get(written.toLowerCase()) ?? written.toLowerCase();
  const name = platform === 'abs' ? path.replace(AZURE_ACCOUNT, '$1') : path;

  return urnOf({ platform, name: name.replace(/\/$/, ''), env: rules.env }, rules);
}

/** The dataset that stands for a Glue table's files. */
export function storageUrn(table: Table, rules: Rules): string | undefined {
  if (table.storagePath === null) return undefined;

  // DataHub knows the parameter only in upper case, and the URN depends on that.
  return table.properties?.table_type === 'ICEBERG'
    ? tableUrn(table, { ...rules, platform: 'iceberg' })
    : locationUrn(table.storagePath, rules);
}

/** A table in a system that lakemap does not harvest. */
export function externalUrn({ env, ...dataset }: DatasetName, rules: Rules): string {
  return urnOf({ ...dataset, env: env ?? rules.env }, rules);
}

/** The instance and environment that the config gives for the connection behind a foreign table. */
export function stampOfTarget({ remote }: Link, { reads }: Source): Stamp | undefined {
  const connections = new Map(Object.entries(reads.federation?.connections ?? {}));

  return remote && connections.get(remote.connection.toLowerCase());
}

/** Looks up, in one go, which sources report the tables with these keys. */
export async function namerFor(sourceView: SourceView, keys: Iterable<string>): Promise<Namer> {
  const own = rulesOf(sourceView);
  const reports = await readRecords(sourceView.view, 'tables', [...new Set(keys)]);

  const table: Namer['table'] = (name, stamp) => {
    const known = reports.get(keyOf(name))?.filter(({ source }) => !isDerived(source)) ?? [];

    // A table that two sources report is a dataset of each. Of others' tables, the config knows best.
    const report =
      known.find(({ source }) => source === sourceView.source.id) ??
      (stampOfCatalog(own, name.catalog) ? undefined : known[0]);
    if (report === undefined)
      return tableUrn({ name, stamp }, rulesForUnreported(sourceView, name));

    return tableUrn(
      { name: report.name as TableName, stamp: report.content.stamp },
      rulesOfSource(sourceView, sourceView.sources.get(report.source)),
    );
  };

  const spellings = new Map<string, Map<string, string>>();

  const spellingsOf = (key: string): Map<string, string> =>
    new Map(
      (reports.get(key) ?? [])
        .flatMap(({ content }) => content.columns ?? [])
        .map(({ name }) => [name.toLowerCase(), name]),
    );

  return {
    table,

    column: (node, written) =>
      getOrCreate(spellings, nodeKey(node), spellingsOf).get(written.toLowerCase()) ?? written,

    node({ name, kind, env }, stamp) {
      if (kind === 'location') return locationUrn(name, own);

      const parsed = kind === 'external' ? undefined : parseTableName(name);
      if (parsed) return table(parsed, stamp);

      const [platform = '', ...rest] = name.split(':');

      return externalUrn({ platform, name: rest.join(':'), env }, own);
    },
  };
}

/** The config's own sources are named by its settings, and any other as when it was last read. */
function rulesOfSource(sourceView: SourceView, record: SourceRecord | undefined): Rules {
  if (record === undefined) return rulesOf(sourceView);

  const configured = sourceView.published.find(({ id }) => id === record.id);

  return { ...(configured ?? record).urns, metastore: record.metastore };
}

/** A table that no source reports is named as the source that could see it would name it. */
function rulesForUnreported(sourceView: SourceView, { catalog }: TableName): Rules {
  const own = rulesOf(sourceView);

  if (parseGlueCatalog(catalog)) {
    return platformOf(sourceView.source) === 'glue'
      ? own
      : { platform: 'glue', env: own.env, lowerCase: own.lowerCase };
  }

  const claims = ({ type, hive, filters: { instance } }: SourceRecord): boolean =>
    platformOf({ type }) === 'databricks' &&
    (hive?.catalog === catalog ||
      withInstance(withoutInstance(catalog, instance), instance) === catalog);

  const claimants = [...sourceView.sources.values()].filter(claims);
  const closest =
    claimants.find(({ id, filters }) => id === sourceView.source.id && filters.instance) ??
    claimants.find(({ filters }) => filters.instance) ??
    claimants.find(({ id }) => id === sourceView.source.id) ??
    claimants[0];

  return closest
    ? rulesOfSource(sourceView, closest)
    : { platform: 'databricks', env: own.env, lowerCase: own.lowerCase };
}

/** DataHub lowers the case last, and so reaches the instance and the escapes too. */
function urnOf({ instance, name, ...id }: DatasetUrnParts, { lowerCase }: Rules): string {
  const qualified = escaped(instance ? `${instance}.${name}` : name);

  return datasetUrn({ ...id, name: lowerCase ? qualified.toLowerCase() : qualified });
}
