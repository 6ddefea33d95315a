import { completePass } from '../../engine/checkpoint-loop.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import { recover } from '../../model/errors.js';
import type { InventoryRecord, Table } from '../../model/inventory.js';
import { nameOfEnd, type Observation } from '../../model/lineage.js';
import { fullName } from '../../model/names.js';
import { type Note, warning } from '../../model/notes.js';
import { METRIC_VIEW_TYPE } from '../../model/table-types.js';
import { dayOf, startOfDay } from '../../model/time.js';
import type { SourceReader } from '../../sources/reader.js';
import type { Source } from '../../sources/source.js';
import { closeUnseen } from '../../store/versions.js';
import { loadIfListed } from '../inventory/read-inventory.js';
import { inventoryOf, putRecords } from '../inventory/store/put-records.js';
import { listOwnTables } from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import { addApiReports, askLineage } from '../lineage/api/ask-lineage.js';
import type { SqlContext } from '../lineage/sql-reading.js';
import { type Extraction, NOTHING_KNOWN, toMetricView } from './metric-view.js';

/** Each view can cost a request or two, so they are committed a few at a time. */
const VIEWS_PER_PAGE = 20;

interface Extracted {
  record: InventoryRecord<'metric_views'>;
  notes: Note[];
  /** What the lineage API says, if the YAML does not place all of its sources. */
  observations: Observation[];
}

/** Reads the YAML of each of a source's metric views. `resolveLineage` draws their edges afterwards. */
export async function extractMetricViews(step: Step, source: Source): Promise<void> {
  if (!source.hasMetricViews) return;

  const runState = await loadIfListed(step, source);
  if (runState === undefined) return;

  const search = { source: source.id, types: [METRIC_VIEW_TYPE], pageSize: VIEWS_PER_PAGE };

  await completePass<Extracted>(step, {
    name: 'metric views',
    source: source.id,

    async *read(after) {
      for await (const { items, cursor } of listOwnTables(step.view, search, after))
        yield { items: await extractAll(step, runState, items), cursor };
    },

    async save(transaction, extracted) {
      const records = extracted.map(({ record }) => record);
      const reports = extracted.flatMap(({ observations }) => observations);

      await putRecords(transaction, source.id, records);
      await addApiReports(transaction, source, reports);

      return extracted.flatMap(({ notes }) => notes);
    },

    finish: (transaction) => closeUnseen(transaction, inventoryOf(source.id, 'metric_views')),
  });
}

function extractAll(step: Step, runState: SourceRunState, tables: Table[]): Promise<Extracted[]> {
  const { source, probe } = runState;
  const { filters, sql } = source.reads;
  const context: SqlContext = {
    instance: filters.instance,
    hiveCatalog: probe.hive?.catalog,
    findTables: (keys) => readTables(step.view, keys),
  };

  return step.reading(source, async (reader) => {
    const extracted: Extracted[] = [];

    for (const table of tables) {
      const text = await reader.metricViews?.read(table.name, probe);
      const { metricView, notes } = text
        ? await toMetricView(table, text, context, sql.definitions)
        : unread(table);

      extracted.push({
        record: {
          kind: 'metric_views',
          name: table.name,
          content: metricView,
          isIncomplete: !text,
        },
        notes,
        observations:
          metricView.reading?.hasAllTables === false
            ? await recordedUpstreams(step, runState, reader, table)
            : [],
      });
      await step.yieldIfDue();
    }

    return extracted;
  });
}

/** This is only a fallback, so on any failure the view keeps just the sources from its YAML. */
async function recordedUpstreams(
  step: Step,
  { source, probe }: SourceRunState,
  reader: SourceReader,
  table: Table,
): Promise<Observation[]> {
  const api = reader.lineage?.api?.(probe);
  const { metricViewsDraw: draws } = source.reads.sql;
  if (api === undefined || draws === 'nothing') return [];

  const includeColumns = draws === 'column_edges';
  const read = { step, source, api, includeColumns, start: 0, undated: probe.window.end };
  const { observations } = await askLineage(read, [table]).catch(
    recover(['transient', 'busy', 'invalid'], () => ({ observations: [] })),
  );

  // A view reads its sources for as long as it is defined, however long ago it was last queried.
  const lastSeen = startOfDay(dayOf(probe.window.end));

  return observations.flatMap((each) =>
    each.kind === 'edge' && nameOfEnd(each.target) === fullName(table.name)
      ? { ...each, lastSeen, columns: each.columns.map((pair) => ({ ...pair, lastSeen })) }
      : [],
  );
}

function unread({ name }: Table): Extraction {
  const message = `The YAML of the metric view ${fullName(name)} could not be read, so any that an earlier run read is kept. Grant SELECT on it, or include it in an export's views.`;

  return { metricView: NOTHING_KNOWN, notes: [warning('metric_view_unread', message)] };
}
