import type { z } from 'zod';
import { allowDeny, flag, optionalText, percentage, section } from '../config/fields.js';
import type { SqlPolicy, SqlSettings } from '../model/definitions.js';
import { datahubKeys, toDataHubSettings } from './datahub-settings.js';
import type { CommonSettings, ConfigureContext } from './source.js';

/** The keys that every type of source has. */
export const commonKeys = section({
  ...datahubKeys.shape,
  platform_instance: optionalText,
  table_pattern: allowDeny,
  include_column_lineage: flag.default(true),
  include_view_lineage: flag.default(true),
  include_view_column_lineage: flag.default(true),
  store_sql: flag.default(true),
  mask_sql_literals: flag.optional(),
  fail_safe_threshold: percentage.optional(),
  stateful_ingestion: section({
    enabled: flag.optional(),
    remove_stale_metadata: flag.default(true),
    fail_safe_threshold: percentage.optional(),
  }).optional(),
});

type CommonKeys = z.output<typeof commonKeys>;

export function toCommonSettings(
  keys: CommonKeys,
  { failSafeThreshold, isRecipe }: ConfigureContext,
): CommonSettings {
  const state = keys.stateful_ingestion;

  return {
    failSafeThreshold: keys.fail_safe_threshold ?? state?.fail_safe_threshold ?? failSafeThreshold,
    retracts: (state?.enabled ?? !isRecipe) && (state?.remove_stale_metadata ?? true),
    datahub: toDataHubSettings(keys, isRecipe),
  };
}

/** The id of a source that the config gives no name. */
export function defaultId(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(':');
}

/** `allowed` is for a source whose lineage switches cover its views too, as Unity Catalog's do. */
export function toSqlSettings(
  keys: CommonKeys,
  allowed = { edges: true, metricViewEdges: true, columns: true },
): SqlSettings {
  const drawn = allowed.columns && keys.include_view_column_lineage ? 'column_edges' : 'edge';

  const policy = (isMasked: boolean): SqlPolicy => {
    if (!keys.store_sql) return 'none';

    return isMasked ? 'masked' : 'whole';
  };

  return {
    // A past statement's literals are other people's data, while a definition's are its logic.
    statements: policy(keys.mask_sql_literals ?? true),
    definitions: policy(keys.mask_sql_literals ?? false),
    viewsDraw: allowed.edges && keys.include_view_lineage ? drawn : 'nothing',
    metricViewsDraw: allowed.metricViewEdges && keys.include_view_lineage ? drawn : 'nothing',
  };
}
