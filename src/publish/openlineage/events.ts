import { hash } from 'node:crypto';
import { VERSION } from '../../config/version.js';
import type { ReportedTable } from '../../features/inventory/store/tables.js';
import type { StoredEdge } from '../../features/lineage/store/edges.js';
import { groupBy } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import { keyOf, type TableName } from '../../model/names.js';
import type { Cursor, Page } from '../../model/reads.js';
import { isoTime } from '../../model/time.js';
import type { SinkRecord } from '../sink.js';
import type { SourceView } from '../source-view.js';
import type { OpenLineageSettings } from './config.js';
import {
  columnLineage,
  describeEndpoint,
  describeTable,
  type Facets,
  PRODUCER,
  toFacets,
} from './facets.js';
import { type DatasetId, nodeId, tableId } from './names.js';

export interface EventDataset extends DatasetId {
  facets?: Facets;
}

/** An event without its time and run id, which are added when it is sent. */
export interface EventContent {
  job: DatasetId & { facets?: Facets };
  inputs: EventDataset[];
  outputs: EventDataset[];
}

export interface EventDraft extends EventContent {
  outputs: [EventDataset];
  time: number;
  /**
   * What the target is: a table of the map, or an `outsider` such as a location. Only a target's
   * first job, which lasts as long as any of them, has one of those roles. The rest are `further`.
   */
  role: 'table' | 'outsider' | 'further';
}

interface DraftContext {
  sourceView: SourceView;
  settings: OpenLineageSettings;
  /** The source tables of this page's edges, by key. */
  known: Map<string, ReportedTable>;
  idOf(table: TableName): DatasetId;
}

const SCHEMA_URL = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent';

/** DataHub rejects an event from an unknown producer unless it names a processing engine. */
const RUN_FACETS = toFacets({ processing_engine: { name: 'lakemap', version: VERSION } });

/** The run id is a hash of the content and the time, so that a receiver can recognise a retry. */
export function toRunEvent({ job, inputs, outputs }: EventContent, time: number): object {
  const hex = hash('sha256', JSON.stringify([job, inputs, outputs, time]));
  // A UUID of version 8 and the standard variant.
  const runId = hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');

  return {
    eventType: 'COMPLETE',
    eventTime: isoTime(time),
    producer: PRODUCER,
    schemaURL: SCHEMA_URL,
    run: { runId, facets: RUN_FACETS },
    job,
    inputs,
    outputs,
  };
}

/**
 * Lists an event for each table and statement that writes it, and for each location that a table
 * writes to. A receiver replaces a facet whole, so each of a target's events has all of its
 * mappings.
 */
export async function* listEvents(
  sourceView: SourceView,
  settings: OpenLineageSettings,
  after: Cursor | undefined,
): AsyncGenerator<Page<SinkRecord<EventDraft>>> {
  for await (const { items: tables, cursor } of sourceView.tables(after)) {
    const keys = tables.map(({ key }) => key);

    const incoming = await sourceView.edgesOf(keys, 'upstream');
    const outward = await edgesIntoOutsiders(sourceView, keys);
    const tags = await sourceView.recordsOf('table_tags', keys);
    const columnTags = await sourceView.recordsOf('column_tags', keys);

    const known = await sourceView.findTables(
      [...incoming.values(), ...outward].flat().map(({ source }) => nodeKey(source)),
    );

    // Each table is named as the source that reports it would name it.
    const idOf = (table: TableName): DatasetId => {
      const { sources = [] } = known.get(keyOf(table)) ?? {};
      const [reporter = sourceView.source.id] = sources.includes(sourceView.source.id)
        ? []
        : sources;

      return tableId(table, sourceView.sources.get(reporter), settings.unityNamespace);
    };
    const context = { sourceView, settings, known, idOf };

    const ofTables = tables.flatMap((table) => {
      const edges = incoming.get(table.key) ?? [];

      const facets = describeTable(table, {
        tags: [...(tags.get(table.key) ?? []), ...(columnTags.get(table.key) ?? [])],
        aliases: edges
          .filter(({ kind }) => kind === 'COPY')
          .map(({ source }) => nodeId(source, idOf)),
      });

      return draftsFor({ ...idOf(table.name), facets }, edges.filter(movesData), context);
    });

    const ofOutsiders = outward.flatMap((edges) =>
      edges[0] ? draftsFor(nodeId(edges[0].target, idOf), edges, context) : [],
    );

    yield { items: [...ofTables, ...ofOutsiders], cursor };
  }
}

/**
 * All the edges into each location or external dataset that these tables write to. Tables that are
 * not in the map are left out: they may have been dropped, and an event would recreate them.
 */
async function edgesIntoOutsiders(sourceView: SourceView, keys: string[]): Promise<StoredEdge[][]> {
  const targets = [...(await sourceView.edgesOf(keys, 'downstream')).values()]
    .flat()
    .filter((edge) => movesData(edge) && ['location', 'external'].includes(edge.target.kind))
    .map(({ target }) => nodeKey(target));

  const incoming = await sourceView.edgesOf([...new Set(targets)], 'upstream');

  return [...incoming.values()].map((edges) => edges.filter(movesData));
}

function movesData({ kind }: StoredEdge): boolean {
  return kind === 'TRANSFORMED' || kind === 'VIEW';
}

function draftsFor(
  target: EventDataset,
  edges: StoredEdge[],
  { sourceView, settings, known, idOf }: DraftContext,
): SinkRecord<EventDraft>[] {
  const inputOf = ({ source }: StoredEdge): DatasetId => nodeId(source, idOf);
  const mappings = columnLineage(
    edges.map((edge) => ({ id: inputOf(edge), columns: edge.columns })),
  );
  const written = edges.flatMap(({ columns }) => columns.map((pair) => pair.target));
  const facets = { ...describeEndpoint(undefined, written), ...target.facets, ...mappings };

  const role = 'facets' in target ? 'table' : 'outsider';
  const statements = edges.length === 0 ? [[]] : [...groupBy(edges, ({ sql }) => sql).values()];

  return statements.map((alike, index) => {
    const query = alike[0]?.sql ?? null;
    const inputs = alike.map((edge) => ({
      ...inputOf(edge),
      facets: describeEndpoint(
        known.get(nodeKey(edge.source)),
        edge.columns.map(({ source }) => source),
      ),
    }));

    // A statement's literals change from day to day, so a job is named after what it reads.
    const suffix = index === 0 ? '' : ` from ${inputs[0]?.namespace}/${inputs[0]?.name}`;

    const content: Omit<EventDraft, 'time' | 'role'> = {
      job: {
        namespace: settings.jobNamespace,
        name: `${target.namespace}/${target.name}${suffix}`,
        facets: toFacets({ sql: query !== null && { query } }),
      },
      inputs,
      outputs: [{ ...target, facets }],
    };

    return {
      key: content.job.name,
      body: { ...content, time: sourceView.run.startedAt, role: index === 0 ? role : 'further' },
      // An input's own event reports changes to it, so they need not cause this one to be resent.
      essence: {
        ...content,
        inputs: inputs.map((input) => ({ ...input, facets: Object.keys(input.facets) })),
      },
    };
  });
}
