import { z } from '@hono/zod-openapi';
import {
  type Comparison,
  compareTables,
} from '../../features/duplicates/compare/compare-report.js';
import { readGroups } from '../../features/duplicates/store/groups.js';
import { LakemapError } from '../../model/errors.js';
import { fullName } from '../../model/names.js';
import { Sources } from '../../sources/sources.js';
import { type ApiRoutes, refusal } from '../api.js';
import type { Sample } from '../contract.js';
import type { Services } from '../services.js';
import * as shapes from '../shapes.js';
import {
  byName,
  findTable,
  namesIn,
  SIX_PARTS,
  scanned,
  sixParts,
  THREE_PARTS,
  threeParts,
} from './lookup.js';

const MOST_SAMPLE_COLUMNS = 200;

/** Databricks Apps cuts a request off at 120 seconds. */
const SAMPLE_TIMEOUT_MS = 100_000;

export function addCompareRoutes(api: ApiRoutes, services: Services): void {
  const sources = new Sources(services.options.home, services.secrets);

  const comparing = { summary: 'Two tables side by side', answer: shapes.comparison };
  const sampling = {
    summary: "A table's first 10 rows, read with lakemap's identity",
    answer: shapes.sample,
  };

  api.add(
    'get',
    '/comparison',
    { ...comparing, query: z.object({ a: byName.shape.name, b: byName.shape.name }) },
    ({ query }) => compare(services, query.a, query.b),
  );

  api.add('get', `/compare/${SIX_PARTS}`, { ...comparing, params: sixParts }, ({ params }) =>
    compare(services, ...namesIn(params)),
  );

  api.add('get', '/sample', { ...sampling, query: byName }, ({ query }) =>
    sample(services, sources, query.name),
  );

  api.add(
    'get',
    `/compare/sample/${THREE_PARTS}`,
    { ...sampling, params: threeParts },
    ({ params }) => sample(services, sources, fullName(params)),
  );
}

async function compare(services: Services, nameA: string, nameB: string): Promise<Comparison> {
  const snapshot = await scanned(services);
  const [a, b] = [await findTable(snapshot, nameA), await findTable(snapshot, nameB)];

  const summary = (await snapshot.groups()).groupOf(fullName(a.name));
  const [group] = await readGroups(snapshot.view, summary ? [summary.group_id] : []);

  return compareTables(snapshot.view, { a, b, group, settings: services.options.duplicates });
}

async function sample(services: Services, sources: Sources, name: string): Promise<Sample> {
  const { app, warehouses } = services.options;

  if (!app.sample_rows) {
    throw refusal(
      403,
      "Sample rows are off, since any visitor would read them with lakemap's identity. Set app.sample_rows.",
    );
  }

  const table = await findTable(await scanned(services), name);
  const columns = (table.columns ?? [])
    .slice(0, MOST_SAMPLE_COLUMNS)
    .map(({ name, type }) => ({ name, type }));
  const warehouse = warehouses.find(({ id }) => table.sources.includes(id));

  if (warehouse === undefined)
    throw refusal(
      409,
      `${name} was not read through a SQL warehouse of this config, so its rows are out of reach.`,
    );
  if (columns.length === 0)
    throw refusal(409, `The columns of ${name} are unknown. Query it in the SQL editor.`);

  const watcher = {
    signal: AbortSignal.timeout(SAMPLE_TIMEOUT_MS),
    requested() {},
    alive() {},
    waiting() {},
  };

  try {
    return {
      columns,
      rows: await sources.sample(
        warehouse,
        table.name,
        columns.map((column) => column.name),
        watcher,
      ),
    };
  } catch (error) {
    if (watcher.signal.aborted)
      throw refusal(504, 'The warehouse did not answer in time. It may be starting: try again.');

    throw error instanceof LakemapError
      ? refusal(502, `The rows could not be read. ${error.message}`)
      : error;
  }
}
