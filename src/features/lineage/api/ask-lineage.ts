import type { Step } from '../../../engine/step.js';
import { groupBy } from '../../../model/collections.js';
import type { Table } from '../../../model/inventory.js';
import {
  type Observation,
  type TableColumn,
  type TableNeighbours,
  tableKeyOf,
} from '../../../model/lineage.js';
import { type LineageApiLimits, type Meter, mostCalls } from '../../../model/lineage-quota.js';
import { fullName, isHiveCatalog, keyOf, type TableName } from '../../../model/names.js';
import { countedWarning, type Note, warning } from '../../../model/notes.js';
import type { Answer } from '../../../model/reads.js';
import type { LineageApi } from '../../../sources/reader.js';
import type { Source } from '../../../sources/source.js';
import type { View } from '../../../store/schema.js';
import { tablesAmong } from '../../inventory/store/records.js';
import { addReports } from '../passes/observations.js';
import type { Reporter } from '../store/observations.js';
import { LineageMeter } from './lineage-meter.js';
import {
  canHaveMappings,
  isInFuture,
  type TableLineage,
  toObservations,
  within,
} from './observations.js';

export interface LineageApiRead {
  step: Step;
  source: Source;
  api: LineageApi;
  includeColumns: boolean;
  /** Anything last seen before `start` is left out. Anything with no date is given `undated`. */
  start: number;
  undated: number;
}

export interface LineageApiResult {
  observations: Observation[];
  notes: Note[];
  /** How many of the tables, from the front, have been asked about in full. */
  done: number;
  /** What the next table needs and the quota lacks. */
  short: { meter: Meter; calls: number } | undefined;
}

export const LINEAGE_DENIED = 'lineage_denied';
export const LINEAGE_FAILED = 'lineage_failed';

export function addApiReports(view: View, source: Source, reports: Observation[]): Promise<void> {
  return addReports(view, apiReporterOf(source), reports, source.reads.sql.statements);
}

export function apiReporterOf({ id }: { id: string }): Reporter {
  return { source: id, origin: 'lineage_api' };
}

/** The columns of a table that the limits allow asking about. */
export function columnsToAsk(
  { columns }: Pick<Table, 'columns'>,
  { columnLimit, quota }: LineageApiLimits,
): string[] {
  const limit = Math.min(columnLimit, mostCalls(quota.columns));

  return (columns ?? []).slice(0, limit).map(({ name }) => name);
}

/** Asks the lineage API about some tables, and then about the columns of those that can have any. */
export async function askLineage(read: LineageApiRead, tables: Table[]): Promise<LineageApiResult> {
  const { step, api } = read;
  const meter = new LineageMeter(step, api.limits);

  const paidFor = await meter.take('tables', tables, () => 1);
  const answers = new Map(await api.neighboursOf(paidFor.map(({ name }) => name)));

  const cases = paidFor.map((table) => {
    const answer = answers.get(table.name);
    const vicinity = answer?.state === 'given' ? within(answer.value, read.start) : undefined;
    const hasMappings = read.includeColumns && vicinity && canHaveMappings(table.name, vicinity);

    return { table, answer, vicinity, columns: hasMappings ? columnsToAsk(table, api.limits) : [] };
  });

  const done = await meter.take('columns', cases, ({ columns }) => columns.length);
  const questions = done.flatMap(({ table, columns }) =>
    columns.map((column) => ({ table: table.name, column })),
  );
  const behind = groupBy(await api.upstreamColumnsOf(questions), ([{ table }]) => table);

  const notes: Note[] = [];
  const lineages: TableLineage[] = [];

  for (const { table, answer, vicinity, columns } of done) {
    const ofColumns = behind.get(table.name) ?? [];
    const isCut = columns.length > 0 && columns.length < (table.columns?.length ?? 0);

    notes.push(...faultWarnings(table.name, [answer, ...ofColumns.map(([, each]) => each)]));
    if (answer?.state === 'given') notes.push(...futureTimeWarnings(answer.value));
    if (isCut) notes.push(cutShort(columns.length));

    if (vicinity)
      lineages.push({ ...vicinity, table: table.name, mappings: toMappings(ofColumns) });
  }

  const unfinished = cases[done.length];
  let short: LineageApiResult['short'];

  if (unfinished) short = { meter: 'columns', calls: unfinished.columns.length };
  else if (paidFor.length < tables.length) short = { meter: 'tables', calls: 1 };

  return { observations: await observationsOf(read, lineages), notes, done: done.length, short };
}

function toMappings(answers: [TableColumn, Answer<TableColumn[]>][]): TableLineage['mappings'] {
  return answers.flatMap(([{ column }, answer]) =>
    answer.state === 'given' ? { column, from: answer.value } : [],
  );
}

async function observationsOf(
  { step, source, undated }: LineageApiRead,
  lineages: TableLineage[],
): Promise<Observation[]> {
  const targets = lineages
    .flatMap(({ downstreams }) => downstreams)
    .flatMap(({ end }) => tableKeyOf(end) ?? []);

  const own = await tablesAmong(step.view, source.id, targets);
  const isAsked = (table: TableName): boolean =>
    own.has(keyOf(table)) && !isHiveCatalog(table.catalog);

  return lineages.flatMap((lineage) => toObservations(lineage, { undated, isAsked }));
}

/** However many of a table's calls went wrong, it costs one warning. */
function faultWarnings(table: TableName, answers: (Answer<unknown> | undefined)[]): Note[] {
  const fault = answers.find((answer) => answer?.state === 'denied' || answer?.state === 'failed');

  if (fault?.state === 'denied') {
    return [countedWarning(LINEAGE_DENIED, 1, 'table', 'whose lineage was denied over REST.')];
  }

  return fault?.state === 'failed'
    ? [warning(LINEAGE_FAILED, `${fullName(table)} may lack some lineage. ${fault.error.message}`)]
    : [];
}

function futureTimeWarnings({ upstreams, downstreams }: TableNeighbours): Note[] {
  const message = "with lineage left out for a date in the future. Check this machine's clock.";

  return [...upstreams, ...downstreams].some(isInFuture)
    ? [countedWarning('time_in_future', 1, 'table', message)]
    : [];
}

function cutShort(limit: number): Note {
  const message = `with column lineage read for the first ${limit} columns only. Raise column_lineage_column_limit.`;

  return countedWarning('column_lineage_cut', 1, 'table', message);
}
