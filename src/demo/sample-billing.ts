import { BILLED_DAYS } from '../model/job-costs.js';
import { DAY_MS, dayOf, isoTime } from '../model/time.js';
import { type ExportBuilder, WORKSPACE_ID } from './export-builder.js';

const SKU = { sku_name: 'PREMIUM_JOBS_SERVERLESS_COMPUTE', cloud: 'AWS', usage_unit: 'DBU' };
const DOLLARS_PER_DBU = 0.35;

const RUNS: [metadata: Record<string, string>, everyDays: number, dbus: number][] = [
  [{ job_id: 'nightly-load' }, 1, 96],
  [{ job_id: 'weekly-reports' }, 7, 18],
  [{ job_id: 'funding-return' }, 7, 132],
  [{ dlt_pipeline_id: 'dimensions' }, 1, 11],
];

/** Bills a month of the sample's jobs. Nobody reads what the funding return writes. */
export function addBilling(estate: ExportBuilder): ExportBuilder {
  for (const [metadata, everyDays, dbus] of RUNS) {
    for (let daysAgo = 0; daysAgo <= BILLED_DAYS; daysAgo += everyDays) {
      const at = estate.now - daysAgo * DAY_MS;

      estate.add('usage', {
        ...SKU,
        workspace_id: WORKSPACE_ID,
        usage_date: dayOf(at),
        usage_start_time: isoTime(at),
        usage_quantity: dbus,
        usage_metadata: JSON.stringify(metadata),
        record_type: 'ORIGINAL',
      });
    }
  }

  return estate.add('list_prices', {
    ...SKU,
    currency_code: 'USD',
    price_start_time: isoTime(estate.now - 400 * DAY_MS),
    pricing: JSON.stringify({ effective_list: { default: DOLLARS_PER_DBU } }),
  });
}
