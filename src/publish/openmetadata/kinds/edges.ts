import { pick } from 'es-toolkit/object';
import { type Edge, type LineageNode, nodeKey } from '../../../model/lineage.js';
import type { Note } from '../../../model/notes.js';
import type { ChangedRecord, Receipt } from '../../sink.js';
import { type ColumnFinder, columnFinder } from '../columns.js';
import { EdgeBatch } from '../edge-batch.js';
import {
  type Contribution,
  type EdgeEnds,
  mergeDetails,
  type Pair,
  remainderOf,
  type WantedDetails,
  withoutContribution,
} from '../edge-details.js';
import { mapOrRefuse } from '../map-or-refuse.js';
import type { EntityAddress } from '../naming.js';
import { listOwnEdges } from '../own-edges.js';
import { type RecordKind, waitingFor } from '../record-kind.js';
import type { OpenMetadataSession } from '../session.js';

interface EdgeBody extends WantedDetails {
  from: EntityAddress;
  to: EntityAddress;
  /** The edge joins a table and its own files, so their columns are paired by name. */
  isStorage: boolean;
  /** The map has the columns of both ends, so a column that the server lacks is worth waiting for. */
  areColumnsKnown: boolean;
}

/** Null until the server has both ends. */
type EdgeMemo = (EdgeEnds & Contribution) | null;

const END_FIELDS = ['type', 'id', 'fqn'] as const;

const UNNAMED: Omit<Note, 'count'> = {
  level: 'left_out',
  code: 'service_unknown',
  unit: 'edge',
  message: "left out, with an end in a system that the sink's service_names does not name.",
};

export const edges: RecordKind<EdgeBody, EdgeMemo> = {
  name: 'edges',

  async *read(sourceView, naming, after) {
    for await (const { items, cursor } of listOwnEdges(sourceView, after)) {
      const mapped = items.filter(({ columns }) => columns.length > 0);
      const tables = await sourceView.findTables(
        mapped.flatMap(({ source, target }) => [nodeKey(source), nodeKey(target)]),
      );

      // Dropping mappings to unknown columns means that the record changes when a column appears.
      const finderFor = (node: LineageNode): ColumnFinder => {
        const columns = tables.get(nodeKey(node))?.columns;

        return columns ? columnFinder(columns.map(({ name }) => name)) : (name) => name;
      };

      let unnamed = 0;

      const records = items.flatMap((edge) => {
        const { source, target, sql } = edge;
        const [from, to] = [naming.address(source), naming.address(target)];

        if (from === undefined || to === undefined) {
          if ([source.kind, target.kind].includes('external')) unnamed += 1;

          return [];
        }

        const written = edge.columns.map((pair): Pair => [pair.source, pair.target]);
        const pairs = resolvePairs(written, finderFor(source), finderFor(target));
        const isStorage = edge.kind === 'LOCATION';
        const areColumnsKnown = [source, target].every((end) => tables.get(nodeKey(end))?.columns);

        return {
          key: `edge ${from.fqn} -> ${to.fqn}`,
          body: { from, to, source: sourceOf(edge), sql, pairs, isStorage, areColumnsKnown },
        };
      });

      yield { items: records, cursor, notes: [{ ...UNNAMED, count: unnamed }] };
    }
  },

  async send(session, changes, mayRemove) {
    const targets = changes.map(({ body }) => body.to);
    const batch = new EdgeBatch(session.api, targets);

    const receipts = await mapOrRefuse(changes, (each) =>
      sendEdge(session, batch, each, mayRemove),
    );
    await batch.confirm();

    return receipts;
  },

  async retract({ api }, gone) {
    const targets = gone.map(({ to }) => to);
    const batch = new EdgeBatch(api, targets);

    const results = await mapOrRefuse(gone, async (memo) => {
      // The graph hides an edge with a deleted end, but shows it again if the end is restored.
      const current = (await batch.read(memo)) ?? (await batch.readAlone(memo));
      if (current === undefined) return;

      const remainder = remainderOf(memo, current, memo);

      await (remainder ? batch.put(memo, remainder) : batch.delete(memo));
    });
    await batch.confirm();

    return results;
  },

  async eraseSql({ api }, memo) {
    const batch = new EdgeBatch(api, [memo.to]);
    const current = memo.sql === undefined ? undefined : await batch.read(memo);

    if (current) {
      // The server answers 404 to a write to an edge with a deleted end.
      await batch.put(memo, withoutContribution(memo, current, { ...memo, pairs: [] }), [404]);
      await batch.confirm();
    }

    return { ...memo, sql: undefined };
  },
};

async function sendEdge(
  session: OpenMetadataSession,
  batch: EdgeBatch,
  { body, earlier }: ChangedRecord<EdgeBody, EdgeMemo>,
  mayRemove: boolean,
): Promise<Receipt<EdgeMemo>> {
  const from = await session.find(body.from);
  const to = from && (await session.find(body.to));
  if (!from || !to) return { accepted: earlier ?? null, waiting: waitingFor('edge') };

  const ends = { from: pick(from, END_FIELDS), to: pick(to, END_FIELDS) };
  const isUntouched = session.isNew(from.fqn) || session.isNew(to.fqn);
  const current = isUntouched ? undefined : await batch.read(ends);

  const written = body.isStorage ? to.columns.map((name): Pair => [name, name]) : body.pairs;
  const pairs = resolvePairs(written, columnFinder(from.columns), columnFinder(to.columns));

  const { details, contribution, owesRemovals } = mergeDetails(
    ends,
    current,
    { ...body, pairs },
    { earlier: earlier ?? undefined, mayRemove },
  );
  await batch.put(ends, details);

  const waiting =
    body.areColumnsKnown && pairs.length < written.length ? waitingFor('edge') : undefined;

  return { accepted: { ...ends, ...contribution }, owesRemovals, waiting };
}

/** Drops pairs with an unknown column, for which an older server would reject the whole edge. */
function resolvePairs(pairs: Pair[], findFrom: ColumnFinder, findTo: ColumnFinder): Pair[] {
  return pairs.flatMap(([source, target]): Pair[] => {
    const [from, to] = [findFrom(source), findTo(target)];

    return from === undefined || to === undefined ? [] : [[from, to]];
  });
}

function sourceOf({ kind, source }: Edge): string {
  if (kind === 'LOCATION' || source.kind === 'location') return 'ExternalTableLineage';
  if (kind === 'COPY') return 'CrossDatabaseLineage';

  return kind === 'VIEW' ? 'ViewLineage' : 'QueryLineage';
}
