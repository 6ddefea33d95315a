import { readJobCosts } from '../../src/features/costs/job-costs.js';
import { dayOf, isoTime } from '../../src/model/time.js';
import { DAY, RECENTLY } from './estates.js';

const ago = (days) => RECENTLY - days * DAY;

export function billed(usage_metadata, daysAgo, usage_quantity, more = {}) {
  return {
    workspace_id: '1',
    sku_name: 'JOBS',
    cloud: 'AWS',
    usage_unit: 'DBU',
    usage_date: dayOf(ago(daysAgo)),
    usage_start_time: isoTime(ago(daysAgo)),
    usage_quantity,
    usage_metadata,
    record_type: 'ORIGINAL',
    ...more,
  };
}

export function price(dollars, more = {}) {
  return {
    sku_name: 'JOBS',
    cloud: 'AWS',
    usage_unit: 'DBU',
    currency_code: 'USD',
    price_start_time: isoTime(ago(400)),
    pricing: { default: 99, effective_list: { default: dollars } },
    ...more,
  };
}

/** Each job's id says what is special about its bill. */
export function withBilling(estate) {
  const job = (job_id, ...rest) => billed({ job_id, notebook_path: '/not/copied' }, ...rest);
  const raised = { price_start_time: isoTime(ago(10)) };

  return estate
    .add(
      'list_prices',
      price(0.5, { price_end_time: raised.price_start_time }),
      price(2, raised),
      price(2, raised),
      price(7, { cloud: 'AZURE' }),
      price(7, { sku_name: 'EUROS', currency_code: 'EUR' }),
      price(null, { sku_name: 'OLD', pricing: { default: 3 } }),
    )
    .add(
      'usage',
      job('repriced', 20, 10.5),
      job('repriced', 5, 1),
      job('repriced', 5, 1),
      job('repriced', 40, 1000),
      job('repriced', 5, 4, { workspace_id: '2' }),
      job('corrected', 5, 100),
      job('corrected', 5, -100, { record_type: 'RETRACTION' }),
      job('corrected', 5, 6, { record_type: 'RESTATEMENT', record_id: 'saved twice' }),
      job('corrected', 5, 6, { record_type: 'RESTATEMENT', record_id: 'saved twice' }),
      job('only retracted', 5, 100, { record_type: 'RETRACTION' }),
      job('plain price', 5, 1, { sku_name: 'OLD' }),
      job('partly priced', 5, 1),
      job('partly priced', 5, 1, { sku_name: 'EUROS' }),
      billed({ job_id: 'corrected', dlt_pipeline_id: 'p' }, 5, 0.25),
      billed({ cluster_id: 'shared' }, 5, 1000),
    );
}

/** What `jobCostsOf` gives for `withBilling`, by workspace, kind and id. */
export const JOB_COSTS = {
  '1/job/repriced': 9.25,
  '2/job/repriced': 8,
  '3/job/repriced': null,
  '/job/repriced': null,
  '1/job/corrected': 12,
  '/job/corrected': 12,
  '1/job/only retracted': null,
  '1/job/plain price': 3,
  '1/job/partly priced': null,
  '1/pipeline/p': 0.5,
  '1/job/p': null,
};

export async function jobCostsOf(view) {
  const costOf = await readJobCosts(view);

  return Object.fromEntries(
    Object.keys(JOB_COSTS).map((path) => {
      const [workspace, kind, id] = path.split('/');

      return [path, costOf({ kind, id, workspace: workspace || null })];
    }),
  );
}
