import { raw } from 'sql-template-tag';
import { z } from 'zod';
import { isKind } from '../../model/errors.js';
import type { MetricViewText } from '../../model/metric-views.js';
import { hasSparkVariable, type TableName } from '../../model/names.js';
import { parseJson } from '../../text/json.js';
import { quoteName } from './admin-sql.js';
import { type QueryContext, selectAll } from './queries/fragments.js';
import { INVENTORY_QUERIES } from './queries/inventory.js';
import type { RestLists } from './rest-lists.js';
import { runWithControl } from './statement-faults.js';

const yaml = z.string().regex(/\S/);

export const metricViewReply = z
  .object({
    view_definition: yaml,
    properties: z.record(z.string(), z.string()).optional().catch(undefined),
  })
  .transform(({ view_definition, properties }) => ({ yaml: view_definition, properties }));

const description = z.object({ view_text: yaml }).transform((row) => ({ yaml: row.view_text }));

/** Workspaces differ in where they show a metric view's YAML, so each route is tried in turn. */
export async function readMetricViewText(
  { catalog, schema, table }: TableName,
  rest: RestLists,
  context: QueryContext,
): Promise<MetricViewText | undefined> {
  const fromViews = async (): Promise<MetricViewText | undefined> => {
    const slice = { catalog, schemas: [schema], tables: [table] };
    const [row] = await selectAll(context, INVENTORY_QUERIES.views.build(context, { slice }));

    return metricViewReply.safeParse(row).data;
  };

  const fromRest = async (): Promise<MetricViewText | undefined> =>
    metricViewReply.safeParse(await rest.table?.({ catalog, schema, table })).data;

  const fromDescription = async (): Promise<MetricViewText | undefined> => {
    const name = quoteName([catalog, schema, table]);
    if (hasSparkVariable(name)) return undefined;

    const describe = raw(`DESCRIBE TABLE EXTENDED ${name} AS JSON`);
    const [row = {}] = await runWithControl(
      () => selectAll(context, describe),
      () => selectAll(context, raw('SELECT 1')),
    );

    return description.safeParse(parseJson(String(Object.values(row)[0]))).data;
  };

  for (const route of rest.table ? [fromRest, fromViews, fromDescription] : [fromViews]) {
    try {
      const text = await route();
      if (text) return text;
    } catch (error) {
      const isOutageOfRest = route === fromRest && isKind(error, 'transient');

      if (!isOutageOfRest && !isKind(error, 'denied', 'missing', 'invalid', 'too-large'))
        throw error;
    }
  }

  return undefined;
}
