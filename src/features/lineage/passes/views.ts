import { zip } from 'es-toolkit/array';
import type { NamedPass } from '../../../engine/checkpoint-loop.js';
import type { SourceRecord } from '../../../engine/source-records.js';
import type { Step } from '../../../engine/step.js';
import type { Definition, LineageLevel } from '../../../model/definitions.js';
import type { Table, ViewContent } from '../../../model/inventory.js';
import { type EdgeObservation, tableKeyOf } from '../../../model/lineage.js';
import type { MetricView } from '../../../model/metric-views.js';
import { keyOf } from '../../../model/names.js';
import { countedWarning, type Note } from '../../../model/notes.js';
import { METRIC_VIEW_TYPE } from '../../../model/table-types.js';
import { failureNote } from '../../../sql/failures.js';
import { closeUnseen } from '../../../store/versions.js';
import { digest } from '../../../text/digest.js';
import { inventoryOf, putRecords } from '../../inventory/store/put-records.js';
import { listOwnTables, readOwnRecords } from '../../inventory/store/records.js';
import { readTables } from '../../inventory/store/tables.js';
import { unstoredViewTexts } from '../../inventory/view-text-policy.js';
import { declaredEdge } from '../declared.js';
import type { SqlContext } from '../sql-reading.js';
import { closeUnseenReports, putObservations } from '../store/observations.js';
import { readView, toDefinition, withBaseTables } from '../views.js';
import { withStatementsStored } from './observations.js';

const TYPES_WITH_TEXT = ['VIEW', 'MATERIALIZED_VIEW', 'STREAMING_TABLE', METRIC_VIEW_TYPE];

const ORIGINS = ['view', 'metric_view'] as const;

interface KnownView {
  table: Table;
  content: ViewContent | undefined;
  /** The text to parse, which is not always the text that is stored. */
  text: string | undefined;
  metricView: MetricView | undefined;
  earlier: Definition | undefined;
}

interface DefinedView extends KnownView {
  definition: Definition;
}

/** Draws the edges that a source's views declare. Only a view whose text or inputs changed is parsed again. */
export function viewPass(step: Step, source: SourceRecord): NamedPass<DefinedView> {
  const context: SqlContext = {
    instance: source.filters.instance,
    hiveCatalog: source.hive?.catalog,
    findTables: (keys) => readTables(step.view, keys),
  };

  return {
    name: 'view edges',
    source: source.id,
    isHousekeeping: true,

    async *read(after) {
      const types = TYPES_WITH_TEXT.filter((type) => lineageLevelFor(type, source) !== 'nothing');
      if (types.length === 0) return;

      const pages = listOwnTables(step.view, { source: source.id, types }, after);

      for await (const { items, cursor } of pages) {
        const defined: DefinedView[] = [];
        const notes: Note[] = [];

        for (const view of await readKnownViews(step, source.id, items)) {
          const parsed = await definitionOf(view, context, notes);
          const definition = withBaseTables(parsed, view.table, view.content?.baseTables);
          if (definition) defined.push({ ...view, definition });

          await step.yieldIfDue();
        }

        yield { items: defined, cursor, notes };
      }
    },

    async save(transaction, views) {
      await putRecords(
        transaction,
        source.id,
        views.map(({ table, definition }) => ({
          kind: 'definitions',
          name: table.name,
          content: definition,
        })),
      );

      for (const origin of ORIGINS) {
        const edges = views
          .filter(({ table }) => (table.type === METRIC_VIEW_TYPE) === (origin === 'metric_view'))
          .flatMap((view) => edgesOf(view, source));
        const stored = await withStatementsStored(transaction, edges);

        await putObservations(transaction, { source: source.id, origin }, stored);
      }
    },

    async finish(transaction) {
      await closeUnseen(transaction, inventoryOf(source.id, 'definitions'));

      for (const origin of ORIGINS)
        await closeUnseenReports(transaction, { source: source.id, origin });
    },
  };
}

async function readKnownViews(
  { view }: Step,
  source: string,
  tables: Table[],
): Promise<KnownView[]> {
  const keys = tables.map(({ name }) => keyOf(name));

  const contents = await readOwnRecords(view, source, 'views', keys);
  const unstored = await unstoredViewTexts(source).read(view, keys);
  const metricViews = await readOwnRecords(view, source, 'metric_views', keys);
  const definitions = await readOwnRecords(view, source, 'definitions', keys);

  return zip(keys, tables).map(([key, table]) => ({
    table,
    content: contents.get(key),
    text: contents.get(key)?.definition ?? unstored.get(key),
    metricView: metricViews.get(key),
    earlier: definitions.get(key),
  }));
}

/** Hidden text keeps the earlier definition. New text that cannot be parsed removes it. */
async function definitionOf(
  { table, content, text, metricView, earlier }: KnownView,
  context: SqlContext,
  notes: Note[],
): Promise<Definition | undefined> {
  if (metricView)
    return metricView.reading ? toDefinition(metricView.reading, '', table) : undefined;
  if (text === undefined) return content?.baseTables ? undefined : earlier;

  const isSameText = earlier?.textId === digest(text);

  if (
    isSameText &&
    earlier.hasAllTables &&
    earlier.inputs.every(({ used }) => used) &&
    earlier.columnsId === (await columnsId(table, earlier, context))
  ) {
    return toDefinition(earlier, earlier.columnsId, table);
  }

  const analysis = await readView(table, { ...content, definition: text }, context);

  if ('failure' in analysis) {
    notes.push(failureNote(analysis.failure, 'view'));

    return isSameText ? earlier : undefined;
  }

  if (!analysis.result.hasAllTables) {
    const message = 'naming a table that could not be placed, and so has no edge from their text.';

    notes.push(countedWarning('view_input_unplaced', 1, 'view', message));
  }

  return toDefinition(analysis.result, await columnsId(table, analysis.result, context), table);
}

async function columnsId(
  view: Table,
  { inputs }: Pick<Definition, 'inputs'>,
  { findTables }: SqlContext,
): Promise<string> {
  const keys = inputs.flatMap(({ end }) => tableKeyOf(end) ?? []);
  const found = await findTables(keys);

  const namesIn = (table: Table | undefined): unknown =>
    table && [table.columns?.map(({ name }) => name)];

  return digest(JSON.stringify([view, ...keys.map((key) => found.get(key))].map(namesIn)));
}

function edgesOf(
  { table, content, definition }: DefinedView,
  source: SourceRecord,
): EdgeObservation[] {
  const text = content?.definition;
  const target = { table: table.name, type: table.type };
  const hasColumns = lineageLevelFor(table.type, source) === 'column_edges';

  return definition.inputs.map(({ end, columns, used }) => ({
    ...declaredEdge(end, target, hasColumns ? columns : []),
    usedColumns: used,
    statement: text ? { sql: text, lastSeen: 0 } : null,
  }));
}

function lineageLevelFor(type: string, { sql }: SourceRecord): LineageLevel {
  return type === METRIC_VIEW_TYPE ? sql.metricViewsDraw : sql.viewsDraw;
}
