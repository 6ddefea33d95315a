import { BILLED_DAYS } from '../../model/job-costs.js';
import { stringLiteral } from '../../sql/scripts.js';
import { AUDITED_ACTIONS, AUDITED_PARAMETERS, AUDITED_SERVICE } from './queries/audit.js';
import { type RelationName, relation } from './relations.js';
import { METRICS_LOOKBACK_DAYS } from './table-extras/metrics.js';

export interface CopyOptions {
  lookbackDays: number;
  /** The table to store the rows in. Without one they are saved as a file, so structs become JSON. */
  into?: string;
}

/** A condition on the rows that are copied, and what is copied in place of some columns. */
interface Narrowing {
  rows?: string;
  columns?: Map<string, string>;
}

/** The audit log's other rows, keys and fields can hold the text of commands, and credentials. */
const AUDIT: Narrowing = {
  rows: `service_name = '${AUDITED_SERVICE}' AND action_name IN (${literals(AUDITED_ACTIONS)})`,
  columns: new Map([
    [
      'request_params',
      `map_filter(request_params, (k, v) -> k IN (${literals(AUDITED_PARAMETERS)}))`,
    ],
    ['response', `named_struct('status_code', response.status_code)`],
  ]),
};

/** A trigger's other fields can hold the address of some storage, with its signature. */
const JOBS: Narrowing = {
  columns: new Map([
    [
      'trigger',
      `CASE WHEN trigger IS NOT NULL THEN named_struct('table_update', named_struct('table_names', trigger.table_update.table_names)) END`,
    ],
  ]),
};

/** Only what jobs and pipelines used is copied. Two more days allow for a window that ends early. */
const BILLED_USAGE: Narrowing = {
  rows: `usage_date >= current_date() - INTERVAL ${BILLED_DAYS + 2} DAYS
  AND coalesce(usage_metadata.job_id, usage_metadata.dlt_pipeline_id) IS NOT NULL`,
  columns: new Map([
    [
      'usage_metadata',
      `named_struct('job_id', usage_metadata.job_id, 'dlt_pipeline_id', usage_metadata.dlt_pipeline_id)`,
    ],
  ]),
};

const NARROWINGS: Partial<Record<RelationName, Narrowing>> = {
  audit: AUDIT,
  jobs: JOBS,
  usage: BILLED_USAGE,
  table_metrics_history: {
    rows: `snapshot_date >= current_date() - INTERVAL ${METRICS_LOOKBACK_DAYS} DAYS`,
  },
};

/** Selects all that lakemap reads of a relation, for a snapshot or an export. */
export function copyStatements(name: RelationName, { lookbackDays, into }: CopyOptions): string {
  const { systemName, columns, catalogColumn } = relation(name);
  const narrowed = NARROWINGS[name];

  const selected = Object.entries(columns).map(([column, type]) => {
    const value = narrowed?.columns?.get(column) ?? column;
    const copied = type === 'json' && into === undefined ? `to_json(${value})` : value;

    return copied === column ? column : `${copied} AS ${column}`;
  });

  const head = into === undefined ? '' : `CREATE OR REPLACE TABLE ${into} AS\n`;
  const select = `SELECT ${selected.join(', ')}\nFROM ${systemName}`;

  if (catalogColumn && name !== 'catalogs') {
    return forEachCatalog(head, `${select} WHERE ${catalogColumn} = `);
  }

  const conditions = [
    'event_date' in columns && `event_date >= current_date() - INTERVAL ${lookbackDays} DAYS`,
    'start_time' in columns && `start_time >= current_date() - INTERVAL ${lookbackDays + 1} DAYS`,
    narrowed?.rows,
  ].filter(Boolean);

  return `${head}${select}${conditions.length > 0 ? `\nWHERE ${conditions.join('\n  AND ')}` : ''};`;
}

/**
 * `information_schema` is slow, and strains a shared limit, unless a scan has an equality on its
 * catalog. Only the warehouse knows the catalogs, so it writes a scan for each and runs their union.
 */
function forEachCatalog(head: string, scanUpToName: string): string {
  const escapedName = String.raw`replace(replace(catalog_name, '\\', '\\\\'), '\'', '\\\'')`;
  const scan = `${stringLiteral(`${scanUpToName}'`)}\n    || ${escapedName} || ${stringLiteral("'")}`;

  return [
    'DECLARE OR REPLACE VARIABLE lakemap_sql STRING;',
    'SET VAR lakemap_sql = (',
    `  SELECT ${head && `${stringLiteral(head)} || `}concat_ws(' UNION ALL ', collect_list(`,
    `    ${scan}))`,
    `  FROM ${relation('catalogs').systemName});`,
    'EXECUTE IMMEDIATE lakemap_sql;',
  ].join('\n');
}

function literals(texts: readonly string[]): string {
  return texts.map(stringLiteral).join(', ');
}
