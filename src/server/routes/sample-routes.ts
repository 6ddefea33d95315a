import { Sample } from '../../features/inventory/table-page-report.js';
import { LakemapError } from '../../model/errors.js';
import { fullName } from '../../model/names.js';
import type { Api, RouteContext } from '../api.js';
import { refusal } from '../refusal.js';
import { requireTable } from './lookup.js';
import { NameQuery, TablePath } from './parameters.js';

const MOST_SAMPLE_COLUMNS = 200;

/** Databricks Apps cuts a request off at 120 seconds. */
const SAMPLE_TIMEOUT_MS = 100_000;

export function addSampleRoutes(api: Api): void {
  const route = {
    summary: "A table's first 10 rows, read with lakemap's identity",
    answer: Sample,
  };

  api.add('GET /sample', {
    ...route,
    query: NameQuery,
    handle: (request) => readSample(request, request.query.name),
  });

  api.add('GET /compare/sample/{catalog}/{schema}/{table}', {
    ...route,
    params: TablePath,
    handle: (request) => readSample(request, fullName(request.params)),
  });
}

async function readSample(
  { options: { app, warehouses }, sources, latest }: RouteContext,
  name: string,
): Promise<Sample> {
  if (!app.sample_rows) {
    throw refusal(
      403,
      "Sample rows are off, since any visitor would read them with lakemap's identity. Set app.sample_rows.",
    );
  }

  const table = await requireTable(latest, name);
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

  const signal = AbortSignal.timeout(SAMPLE_TIMEOUT_MS);
  const watcher = { signal, requested() {}, alive() {}, waiting() {} };

  try {
    const names = columns.map((column) => column.name);

    return { columns, rows: await sources.sample(warehouse, table.name, names, watcher) };
  } catch (error) {
    if (signal.aborted)
      throw refusal(504, 'The warehouse did not answer in time. It may be starting: try again.');

    throw error instanceof LakemapError
      ? refusal(502, `The rows could not be read. ${error.message}`)
      : error;
  }
}
