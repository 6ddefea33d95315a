import { committedView } from '../../src/engine/runs.js';
import { readJobTriggers } from '../../src/features/consumers/job-triggers.js';
import { readProtections } from '../../src/features/exposure/protections.js';
import { readShares } from '../../src/features/inventory/shares.js';
import { readCloneParents, readSizes } from '../../src/features/inventory/sizes.js';
import { listWholeTables } from '../../src/features/inventory/store/tables.js';
import { collect } from '../../src/model/collections.js';
import { dayOf, isoTime } from '../../src/model/time.js';
import { JOB_COSTS, jobCostsOf, withBilling } from './billing.js';
import { SECRET } from './consumer-estate.js';
import { DAY, RECENTLY } from './estates.js';

const ORDERS = { table_catalog: 'shop', table_schema: 's', table_name: 'orders' };

/** A row of `table_metrics_history` for a table of `shop.s`, which is its id too unless `more` has one. */
export function measured(table_name, daysAgo, active_bytes, more = {}) {
  return {
    snapshot_date: dayOf(RECENTLY - daysAgo * DAY),
    table_id: table_name,
    catalog_name: 'shop',
    schema_name: 's',
    table_name,
    active_bytes,
    ...more,
  };
}

function triggered(job_id, daysAgo, table_names, more = {}) {
  return {
    workspace_id: '1',
    job_id,
    change_time: isoTime(RECENTLY - daysAgo * DAY),
    trigger: { table_update: { table_names }, file_arrival: { url: SECRET } },
    ...more,
  };
}

/** Adds sizes, shares, job triggers, masks, filters and billing to an estate that has `shop.s.orders` and `shop.s.totals`. */
export function withTableExtras(estate) {
  const dropped = { table_dropped_time: isoTime(RECENTLY - DAY) };
  const cloneOf = (parent_id) => ({ clone_details: { parent_id, type: 'SHALLOW' } });

  return withBilling(estate)
    .add(
      'table_metrics_history',
      measured('old_name', 3, 9e12, { table_id: 'orders' }),
      measured('orders', 1, 5e12),
      measured('orders', 1, null),
      measured('totals', 3, 7, { table_id: 'replaced' }),
      measured('totals', 1, 7, { table_id: 'replaced', ...dropped }),
      measured('totals', 4, 8, { table_id: 'forgotten' }),
      measured('totals', 2, 0, cloneOf('orders')),
      measured('orphan', 1, 1, cloneOf('replaced')),
    )
    .add('table_share_usage', {
      catalog_name: 'shop',
      schema_name: 's',
      table_name: 'totals',
      share_name: 'auditors',
    })
    .add('schema_share_usage', { catalog_name: 'shop', schema_name: 's', share_name: 'everything' })
    .add('column_masks', { ...ORDERS, column_name: 'Note' }, { ...ORDERS, column_name: 'amount' })
    .add('row_filters', ORDERS)
    .add(
      'jobs',
      triggered('70', 900, ['shop.s.totals']),
      triggered('70', 800, ['`Shop`.s.Orders', 'shop.s.orders']),
      triggered('70', 5, ['shop.s.orders', 'shop.s.totals'], { workspace_id: '2' }),
      triggered('71', 5, ['shop.s.totals']),
      triggered('71', 4, ['shop.s.totals'], { delete_time: isoTime(RECENTLY) }),
      triggered('72', 5, ['shop.s.totals']),
      triggered('72', 4, undefined),
    );
}

/** What `tableExtrasOf` gives for `withTableExtras`. */
export const TABLE_EXTRAS = {
  sizes: { 'shop.s.orders': 5e12, 'shop.s.totals': 0 },
  cloneParents: { 'shop.s.totals': 'shop.s.orders' },
  sharesOfTotals: ['auditors', 'everything'],
  triggers: { 'shop.s.orders': ['1/70', '2/70'], 'shop.s.totals': ['2/70'] },
  jobCosts: JOB_COSTS,
  protectionsOfNote: ['column_mask', 'row_filter'],
};

export async function viewOf(project) {
  return committedView((await project.store()).db);
}

export async function tableExtrasOf(project) {
  const view = await viewOf(project);
  const tables = new Map((await collect(listWholeTables(view))).flatMap((page) => [...page]));
  const triggers = [...(await readJobTriggers(view))].map(([key, jobs]) => [
    key,
    jobs.map(({ workspace, id }) => `${workspace}/${id}`).sort(),
  ]);

  return {
    sizes: Object.fromEntries(await readSizes(view, tables)),
    cloneParents: Object.fromEntries(await readCloneParents(view)),
    sharesOfTotals: (await readShares(view))({ catalog: 'shop', schema: 's', table: 'totals' }),
    triggers: Object.fromEntries(triggers),
    jobCosts: await jobCostsOf(view),
    protectionsOfNote: (await readProtections(view))('shop.s.orders', 'note'),
  };
}
