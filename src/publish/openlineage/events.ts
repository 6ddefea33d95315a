import { createHash } from 'node:crypto';
import { VERSION } from '../../config/version.js';
import type { ReportedTable } from '../../features/inventory/store/tables.js';
import type { StoredEdge } from '../../features/lineage/store/edges.js';
import { groupBy } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import { keyOf, type TableName } from '../../model/names.js';
import type { Cursor, Page } from '../../model/source.js';
import { isoTime } from '../../model/time.js';
import type { SinkRecord } from '../sink.js';
import type { SourceView } from '../source-view.js';
import type { OpenLineageSettings } from './config.js';
import {
  columnLineage,
  describeEnd,
  describeTable,
  type Facets,
  PRODUCER,
  stamped,
} from './facets.js';
import { type DatasetId, nodeId, tableId } from './names.js';

export interface EventDataset extends DatasetId {
  facets?: Facets;
}

/** An event, without the time and the id that it gets when it is sent. */
export interface Happening {
  job: DatasetId & { facets?: Facets };
  inputs: EventDataset[];
  outputs: EventDataset[];
}

export interface EventDraft extends Happening {
  outputs: [EventDataset];
  time: number;
  /** The first job of a target lasts for as long as any does. Any other is `further`. */
  role: 'table' | 'outsider' | 'further';
}

interface Drafting {
  estate: SourceView;
  settings: OpenLineageSettings;
  /** The tables that the edges in hand come from, by key. */
  known: Map<string, ReportedTable>;
  idOf(table: TableName): DatasetId;
}

const SCHEMA_URL = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent';

/** DataHub fails on an event from a producer that it does not know, unless the engine is named. */
const RUN_FACETS = stamped({ processing_engine: { name: 'lakemap', version: VERSION } });

/** The same content at the same time has the same run id, so a receiver can tell a retry. */
export function toRunEvent({ job, inputs, outputs }: Happening, time: number): object {
  const hex = createHash('sha256')
    .update(JSON.stringify([job, inputs, outputs, time]))
    .digest('hex');
  const runId = [
    hex.slice(0, 8),
    hex.slice(8, 12),
    `8${hex.slice(13, 16)}`,
    `8${hex.slice(17, 20)}`,
    hex.slice(20, 32),
  ].join('-');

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
 * An event for each table and each statement that writes it, and for each location that a table is
 * written to. A receiver replaces a facet whole, so every event of a target has all of its mappings.
 */
export async function* listEvents(
  estate: SourceView,
  settings: OpenLineageSettings,
  after: Cursor | undefined,
): AsyncGenerator<Page<SinkRecord<EventDraft>>> {
  for await (const { items: tables, cursor } of estate.tables(after)) {
    const keys = tables.map(({ key }) => key);

    const incoming = await estate.edgesOf(keys, 'upstream');
    const outward = await edgesIntoOutsiders(estate, keys);
    const tags = await estate.recordsOf('table_tags', keys);
    const columnTags = await estate.recordsOf('column_tags', keys);

    const known = await estate.findTables(
      [...incoming.values(), ...outward].flat().map(({ source }) => nodeKey(source)),
    );
    const idOf = namerFor(estate, settings, known);
    const drafting = { estate, settings, known, idOf };

    const ofTables = tables.flatMap((table) => {
      const edges = incoming.get(table.key) ?? [];

      const facets = describeTable(table, {
        tags: [...(tags.get(table.key) ?? []), ...(columnTags.get(table.key) ?? [])],
        aliases: edges
          .filter(({ kind }) => kind === 'COPY')
          .map(({ source }) => nodeId(source, idOf)),
      });

      return draftsFor({ ...idOf(table.name), facets }, edges.filter(movesData), drafting);
    });

    const ofOutsiders = outward.flatMap((edges) =>
      edges[0] ? draftsFor(nodeId(edges[0].target, idOf), edges, drafting) : [],
    );

    yield { items: [...ofTables, ...ofOutsiders], cursor };
  }
}

/**
 * For each location, or dataset of another system, that one of these writes to: all the edges into
 * it. Lineage goes on naming a table that was dropped, and an event would bring that back to life.
 */
async function edgesIntoOutsiders(estate: SourceView, keys: string[]): Promise<StoredEdge[][]> {
  const targets = [...(await estate.edgesOf(keys, 'downstream')).values()]
    .flat()
    .filter((edge) => movesData(edge) && ['location', 'external'].includes(edge.target.kind))
    .map(({ target }) => nodeKey(target));

  const incoming = await estate.edgesOf([...new Set(targets)], 'upstream');

  return [...incoming.values()].map((edges) => edges.filter(movesData));
}

function movesData({ kind }: StoredEdge): boolean {
  return kind === 'TRANSFORMED' || kind === 'VIEW';
}

/** A table of another source is named as that source names it. */
function namerFor(
  estate: SourceView,
  { unityNamespace }: OpenLineageSettings,
  known: Drafting['known'],
): Drafting['idOf'] {
  return (table) => {
    const { sources = [] } = known.get(keyOf(table)) ?? {};
    const [reporter = estate.source.id] = sources.includes(estate.source.id) ? [] : sources;

    return tableId(table, estate.sources.get(reporter), unityNamespace);
  };
}

function draftsFor(
  target: EventDataset,
  edges: StoredEdge[],
  { estate, settings, known, idOf }: Drafting,
): SinkRecord<EventDraft>[] {
  const inputOf = ({ source }: StoredEdge): DatasetId => nodeId(source, idOf);
  const mappings = columnLineage(
    edges.map((edge) => ({ id: inputOf(edge), columns: edge.columns })),
  );
  const written = edges.flatMap(({ columns }) => columns.map((pair) => pair.target));
  const facets = { ...describeEnd(undefined, written), ...target.facets, ...mappings };

  const role = 'facets' in target ? 'table' : 'outsider';
  const statements = edges.length === 0 ? [[]] : [...groupBy(edges, ({ sql }) => sql).values()];

  return statements.map((alike, index) => {
    const query = alike[0]?.sql ?? null;
    const inputs = alike.map((edge) => ({
      ...inputOf(edge),
      facets: describeEnd(
        known.get(nodeKey(edge.source)),
        edge.columns.map(({ source }) => source),
      ),
    }));

    // Statements differ by their literals from day to day, so a job is named after what it reads.
    const suffix = index === 0 ? '' : ` from ${inputs[0]?.namespace}/${inputs[0]?.name}`;

    const happening: Omit<EventDraft, 'time' | 'role'> = {
      job: {
        namespace: settings.jobNamespace,
        name: `${target.namespace}/${target.name}${suffix}`,
        facets: stamped({ sql: query !== null && { query } }),
      },
      inputs,
      outputs: [{ ...target, facets }],
    };

    return {
      key: happening.job.name,
      body: { ...happening, time: estate.run.startedAt, role: index === 0 ? role : 'further' },
      // A table's own event tells of a change to it, so those that read it need not be sent again.
      essence: {
        ...happening,
        inputs: inputs.map((input) => ({ ...input, facets: Object.keys(input.facets) })),
      },
    };
  });
}
