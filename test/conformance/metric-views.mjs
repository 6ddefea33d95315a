import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ExportBuilder } from '../../dist/src/demo/export-builder.js';
import { withLakemap } from './lakemap.mjs';
import { exactly } from './scores.mjs';

/** Model-labelled from each file's text, by its number. The views are put in main.metrics, beside my_table. */
const UPSTREAMS = {
  '01': 'samples.nyctaxi.trips',
  '02': 'samples.tpch.customer samples.tpch.orders',
  '03': 'samples.tpch.orders',
  '04': 'analytics.gold.dim_customer analytics.gold.fct_orders',
  '05': 'analytics.gold.fct_orders',
  '06': 'analytics.gold.fct_orders',
  '07': 'samples.tpch.customer samples.tpch.orders',
  '08': 'samples.tpch.lineitem samples.tpch.orders',
  '09': 'tpcds.public.customer tpcds.public.date_dim tpcds.public.item tpcds.public.store_sales',
  10: 'c.s.dim c.s.fact',
  11: 'c.s.line_items c.s.orders',
  12: 'c.s.orders',
  13: 'efeld_cuj.exercises.turbine_current_status',
  14: 'unity.default.events',
  15: 'metric_catalog.analytics.customer metric_catalog.analytics.orders',
  16: 'cat.sch.customer cat.sch.nation cat.sch.orders',
  17: 'cat.sch.orders',
  18: 'cat.sch.orders',
  19: 'prod_db.analytics.customers prod_db.analytics.orders prod_db.analytics.products',
  20: 'main.metrics.my_table',
  21: 'main.metrics.my_table',
  22: 'samples.tpch.orders',
  23: 'samples.tpch.orders',
};

const REAL_PAYLOAD = 'datahub/cases/extra-unity-metric-view-real-payload/input.json';

export async function checkMetricViews(corpora) {
  const samples = join(corpora, 'metric-views');
  const estate = new ExportBuilder(Date.now()).table('main.metrics.my_table', ['id int']);

  for (const file of readdirSync(samples).filter((name) => name.endsWith('.yaml'))) {
    estate.table(`main.metrics.sample_${file.slice(0, 2)}`, [], {
      type: 'METRIC_VIEW',
      view: readFileSync(join(samples, file), 'utf8'),
    });
  }

  const real = findMetricView(JSON.parse(readFileSync(join(corpora, REAL_PAYLOAD), 'utf8')));
  const realName = [real.catalog_name, real.schema_name, real.name].join('.');

  estate.table(realName, [], { type: 'METRIC_VIEW', view: real.view_definition });

  const folder = mkdtempSync(join(tmpdir(), 'lakemap-metric-views-'));
  estate.write(folder);

  try {
    return await withLakemap({}, async (lakemap) => {
      await lakemap('harvest', '--from', folder);

      const edges = await lakemap('lineage');
      const upstreamsOf = (number) =>
        edges
          .filter(({ target }) => target.endsWith(`.sample_${number}`))
          .map(({ source }) => source)
          .sort()
          .join(' ');

      const right = Object.entries(UPSTREAMS).filter(
        ([number, wanted]) => upstreamsOf(number) === wanted,
      );

      const { dimensions, measures } = (await lakemap('show', realName)).metric_view;
      const fields = [...dimensions, ...measures];
      const untraced = fields.filter(
        ({ expr, from_columns }) =>
          from_columns.length === 0 && !/^count\((1|\*)\)$/i.test(expr.trim()),
      );

      return [
        exactly('metric views: right upstreams', right.length, 23),
        exactly('metric views: fields of the real payload', fields.length, 11),
        exactly('metric views: of those, without lineage', untraced.length, 0),
      ];
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function findMetricView(value) {
  if (value?.table_type === 'METRIC_VIEW') return value;

  return typeof value === 'object'
    ? Object.values(value ?? {})
        .map(findMetricView)
        .find(Boolean)
    : undefined;
}
