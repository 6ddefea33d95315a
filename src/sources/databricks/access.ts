import { type Feature, SQL_FEATURES, type SqlFeature } from '../../model/features.js';
import {
  SQL_NAME_KINDS,
  type SqlNameKind,
  TABLE_EXTRA_KINDS,
  type TableExtraKind,
} from '../../model/inventory.js';
import type { Access } from '../../model/probe.js';
import type { RelationName } from './relations.js';
import type { RelationStatuses } from './system-tables.js';

type QueriedFeature = SqlFeature | SqlNameKind | TableExtraKind;

const QUERIED_FEATURES = [...SQL_FEATURES, ...SQL_NAME_KINDS, ...TABLE_EXTRA_KINDS];

const FEATURE_RELATIONS: Record<QueriedFeature, RelationName[]> = {
  catalogs: ['catalogs'],
  tables: ['tables', 'columns'],
  schemas: ['schemata'],
  views: ['views'],
  keys: ['table_constraints', 'key_column_usage', 'referential_constraints'],
  catalog_grants: ['catalog_privileges'],
  schema_grants: ['schema_privileges'],
  table_grants: ['table_privileges'],
  catalog_tags: ['catalog_tags'],
  schema_tags: ['schema_tags'],
  table_tags: ['table_tags'],
  column_tags: ['column_tags'],
  table_lineage: ['table_lineage'],
  column_lineage: ['column_lineage'],
  query_history: ['query_history'],
  usage: ['query_history'],
  audit_log: ['audit', 'table_share_usage'],
  job_names: ['jobs'],
  pipeline_names: ['pipelines'],
  alert_names: ['alerts'],
  workspace_urls: ['workspaces_latest'],
  principal_names: ['principals_latest'],
  table_metrics: ['table_metrics_history'],
  shares: ['table_share_usage', 'schema_share_usage'],
  job_triggers: ['jobs'],
  job_costs: ['usage', 'list_prices'],
  column_masks: ['column_masks'],
  row_filters: ['row_filters'],
};

/** A feature that is switched off is not even probed, so it needs no grant. */
export function relationsFor(switchedOff: Feature[]): RelationName[] {
  const wanted = QUERIED_FEATURES.filter((feature) => !switchedOff.includes(feature));

  return [...new Set(wanted.flatMap((feature) => FEATURE_RELATIONS[feature]))];
}

export function accessFrom(
  relations: RelationStatuses,
  switchedOff: Feature[],
): Record<QueriedFeature, Access> {
  const entries = QUERIED_FEATURES.map((feature) => [
    feature,
    switchedOff.includes(feature) ? { state: 'off' } : accessTo(feature, relations),
  ]);

  return Object.fromEntries(entries) as Record<QueriedFeature, Access>;
}

function accessTo(feature: QueriedFeature, relations: RelationStatuses): Access {
  if (feature === 'shares') return accessToShares(relations);
  if (feature === 'job_costs') return accessToBilling(relations);

  for (const name of FEATURE_RELATIONS[feature]) {
    const status = relations[name];
    if (status === undefined) return { state: 'off' };

    // Keys are worth reading even without the table that says what foreign keys point at.
    const isDispensable = name === 'referential_constraints' && status.state === 'absent';
    // This one only says which table a share's alias stands for.
    if (name === 'table_share_usage') continue;
    if (status.state !== 'readable' && !isDispensable) return status;
  }

  const parents = feature === 'keys' ? relations.referential_constraints : undefined;

  return {
    state: 'readable',
    optionalPart: parents?.state === 'readable' ? { state: 'readable' } : parents,
  };
}

/** Either relation will do if the other does not exist, but not if it is withheld or broken. */
function accessToShares(relations: RelationStatuses): Access {
  const lacks = FEATURE_RELATIONS.shares.flatMap((name) => {
    const status = relations[name];

    return status === undefined || status.state === 'readable' ? [] : status;
  });
  const [first, second] = lacks;

  if (first === undefined) return { state: 'readable', optionalPart: { state: 'readable' } };

  return (
    lacks.find(({ state }) => state === 'unreadable') ??
    (second ? first : { state: 'readable', optionalPart: first })
  );
}

/** Both relations are needed, and each has its own grant, so the cure covers both at once. */
function accessToBilling({ usage, list_prices: prices }: RelationStatuses): Access {
  if (usage === undefined || prices === undefined) return { state: 'off' };
  if (usage.state === 'readable')
    return prices.state === 'readable' ? { state: 'readable' } : prices;
  if (prices.state === 'readable') return usage;

  const [grant] = /GRANT SELECT [^;]*;$/.exec(prices.cure) ?? [];

  return grant && usage.cure.endsWith(';') ? { ...usage, cure: `${usage.cure} ${grant}` } : usage;
}
