import { type ObjectName, parseGlueCatalog, withoutInstance } from './names.js';
import { ALLOW_ALL, type AllowDeny, compileAllowDeny, type PatternVerdict } from './patterns.js';
import { isViewType } from './table-types.js';

/** Plain data, because lineage is filtered again by runs that no longer have this source's config. */
export interface FilterSettings {
  /** Set where patterns match names without the catalog, as Glue's do. Stores hold this key. */
  isGlue?: true;
  instance?: string;
  /** Only these catalogs, when set. */
  catalogs?: string[];
  catalog: AllowDeny;
  schema: AllowDeny;
  table: AllowDeny;
  view: AllowDeny;
  metricView: AllowDeny;
  includeTables: boolean;
  includeViews: boolean;
  includeSideTables: boolean;
  includeInformationSchema?: boolean;
}

export const NO_FILTERS: FilterSettings = {
  catalog: ALLOW_ALL,
  schema: ALLOW_ALL,
  table: ALLOW_ALL,
  view: ALLOW_ALL,
  metricView: ALLOW_ALL,
  includeTables: true,
  includeViews: true,
  includeSideTables: false,
};

export type LeftOutReason = 'system_catalog' | 'information_schema' | 'side_table' | 'filtered';

export interface Exclusion {
  reason: LeftOutReason;
  /** A denied object is kept out of lineage too. Any other can still appear as an upstream. */
  denied: boolean;
}

/** Says why an object is left out. Undefined if it is wanted. */
export type Filter = (name: ObjectName, type?: string | null) => Exclusion | undefined;

const SYSTEM_CATALOG = /^(system|samples)$/i;
const INTERNAL_CATALOG = /^__databricks_internal/i;
const SIDE_TABLE =
  /^(__materialization_mat_|event_log_[0-9a-f]{8}([_-]?[0-9a-f]{4}){3}[_-]?[0-9a-f]{12}$)/i;

export function createFilter(settings: FilterSettings): Filter {
  const named = settings.catalogs && new Set(settings.catalogs.map((name) => name.toLowerCase()));
  const verdictsOn = compileVerdicts(settings);

  return (name, type) => {
    const catalog = withoutInstance(name.catalog, settings.instance);
    const isNamed = named?.has(catalog.toLowerCase()) ?? false;
    const verdicts = verdictsOn({ ...name, catalog }, type);
    const denied = verdicts.includes('denied');

    if (!isNamed && INTERNAL_CATALOG.test(catalog))
      return { reason: 'system_catalog', denied: true };
    if (!isNamed && SYSTEM_CATALOG.test(catalog)) return { reason: 'system_catalog', denied };
    if (!settings.includeInformationSchema && isInformationSchema(name)) {
      return { reason: 'information_schema', denied };
    }
    if (!settings.includeSideTables && SIDE_TABLE.test(name.table ?? '')) {
      return { reason: 'side_table', denied: true };
    }
    if (denied || verdicts.includes('unlisted') || (named && !isNamed)) {
      return { reason: 'filtered', denied };
    }

    return undefined;
  };
}

export function isInformationSchema({ schema }: ObjectName): boolean {
  return schema?.toLowerCase() === 'information_schema';
}

/** Glue's filters apply only to objects in Glue, and other sources' only to those outside. */
export function appliesTo({ isGlue }: FilterSettings, { catalog }: ObjectName): boolean {
  return Boolean(isGlue) === (parseGlueCatalog(catalog) !== undefined);
}

/** Whether the settings leave out anything that the defaults would not. */
export function isSelective(settings: FilterSettings): boolean {
  const { schema, table, view, metricView } = settings;

  return (
    !admitsEveryCatalog(settings) ||
    !settings.includeTables ||
    ![schema, table, view, metricView].every(admitsAll)
  );
}

export function admitsEveryCatalog({ catalogs, catalog }: FilterSettings): boolean {
  return catalogs === undefined && admitsAll(catalog);
}

export function admitsAll({ allow, deny }: AllowDeny): boolean {
  return allow.includes('.*') && deny.length === 0;
}

function compileVerdicts(
  settings: FilterSettings,
): (name: ObjectName, type: string | null | undefined) => PatternVerdict[] {
  const catalogVerdict = compileAllowDeny(settings.catalog);
  const schemaVerdict = compileAllowDeny(settings.schema);
  const tableVerdict = compileAllowDeny(settings.table);
  const viewVerdict = compileAllowDeny(settings.view);
  const metricViewVerdict = compileAllowDeny(settings.metricView);

  return ({ catalog, schema, table }, type) => {
    // DataHub matches catalogs and schemas with their spaces turned into underscores.
    const verdicts = [catalogVerdict(catalog.replaceAll(' ', '_'))];
    if (schema === undefined) return verdicts;

    const prefix = settings.isGlue ? schema : `${catalog}.${schema}`;

    verdicts.push(schemaVerdict(settings.isGlue ? prefix : prefix.replaceAll(' ', '_')));
    if (table === undefined) return verdicts;

    const dotted = `${prefix}.${table}`;
    verdicts.push(tableVerdict(dotted));
    if (type === undefined || type === null) return verdicts;

    const isView = isViewType(type);
    if (isView) verdicts.push(viewVerdict(dotted));
    if (type === 'METRIC_VIEW') verdicts.push(metricViewVerdict(dotted));
    if (!(isView ? settings.includeViews : settings.includeTables)) verdicts.push('unlisted');

    return verdicts;
  };
}
