import { type Edge, type LineageNode, nodeKey } from '../../../model/lineage.js';
import type { Note } from '../../../model/notes.js';
import type { Change, Receipt } from '../../sink.js';
import { columnFinder } from '../columns.js';
import {
  type Contribution,
  type EdgeEnds,
  mergeDetails,
  type Pair,
  remainderOf,
  withoutContribution,
} from '../edge-details.js';
import { EdgeReader, readEdge } from '../edge-reader.js';
import { EdgeWriter } from '../edge-writer.js';
import type { ServerEntity } from '../entity-cache.js';
import { mapOrRefuse } from '../map-or-refuse.js';
import type { EntityAddress } from '../naming.js';
import { listOwnEdges } from '../own-edges.js';
import { type RecordKind, waitingFor } from '../record-kind.js';
import type { OpenMetadataSession } from '../session.js';

interface EdgeBody {
  from: EntityAddress;
  to: EntityAddress;
  source: string;
  sql: string | null;
  pairs: Pair[];
  /** The edge joins a table and its own files, so their columns are paired by name. */
  isStorage: boolean;
  /** The map has the columns of both ends, so a column that the server lacks is worth waiting for. */
  areColumnsKnown: boolean;
}

/** Null until the server has both ends. */
type EdgeMemo = (EdgeEnds & Contribution) | null;

const UNNAMED: Omit<Note, 'count'> = {
  level: 'left_out',
  code: 'service_unknown',
  unit: 'edge',
  message: "left out, with an end in a system that the sink's service_names does not name.",
};

export const edges: RecordKind<EdgeBody, EdgeMemo> = {
  name: 'edges',

  async *read(estate, naming, after) {
    for await (const { items, cursor } of listOwnEdges(estate, after)) {
      const mapped = items.filter(({ columns }) => columns.length > 0);
      const tables = await estate.findTables(
        mapped.flatMap(({ source, target }) => [nodeKey(source), nodeKey(target)]),
      );

      // Dropping mappings to unknown columns means that the record changes when a column appears.
      const finderFor = (node: LineageNode): ColumnFinder => {
        const columns = tables.get(nodeKey(node))?.columns;

        return columns ? columnFinder(columns.map(({ name }) => name)) : (name) => name;
      };

      let unnamed = 0;

      const records = items.flatMap((edge) => {
        const [from, to] = [naming.address(edge.source), naming.address(edge.target)];

        if (from === undefined || to === undefined) {
          if ([edge.source.kind, edge.target.kind].includes('external')) unnamed += 1;

          return [];
        }

        const pairs = resolvePairs(
          edge.columns.map(({ source, target }) => [source, target]),
          finderFor(edge.source),
          finderFor(edge.target),
        );
        const isStorage = edge.kind === 'LOCATION';
        const areColumnsKnown = [edge.source, edge.target].every(
          (node) => tables.get(nodeKey(node))?.columns,
        );

        return {
          key: `edge ${from.fqn} -> ${to.fqn}`,
          body: {
            from,
            to,
            source: sourceOf(edge),
            sql: edge.sql,
            pairs,
            isStorage,
            areColumnsKnown,
          },
        };
      });

      yield { items: records, cursor, notes: [{ ...UNNAMED, count: unnamed }] };
    }
  },

  async send(session, changes, mayRemove) {
    const targets = changes.map(({ body }) => body.to);
    const reader = new EdgeReader(session.api, targets);
    const writer = new EdgeWriter(session.api);

    const receipts = await mapOrRefuse(changes, (change) =>
      sendEdge(session, { reader, writer }, change, mayRemove),
    );
    await writer.confirm();

    return receipts;
  },

  async retract({ api }, gone) {
    const sent = gone.filter((memo) => memo !== null);
    const targets = sent.map(({ to }) => to);
    const reader = new EdgeReader(api, targets);
    const writer = new EdgeWriter(api);

    const results = await mapOrRefuse(sent, async (memo) => {
      // The graph hides an edge with a deleted end, but shows it again if the end is restored.
      const current = (await reader.read(memo)) ?? (await readEdge(api, memo));
      if (current === undefined) return;

      const remainder = remainderOf(memo, current, memo);

      await (remainder ? writer.put(memo, remainder) : writer.delete(memo));
    });
    await writer.confirm();

    return results;
  },

  async eraseSql({ api }, memo) {
    const current = memo.sql === undefined ? undefined : await readEdge(api, memo);

    if (current) {
      const writer = new EdgeWriter(api);

      // The server answers 404 to a write to an edge with a deleted end.
      await writer.put(
        memo,
        withoutContribution(memo, current, { sql: memo.sql, pairs: [] }),
        [404],
      );
      await writer.confirm();
    }

    return { ...memo, sql: undefined };
  },
};

async function sendEdge(
  session: OpenMetadataSession,
  { reader, writer }: { reader: EdgeReader; writer: EdgeWriter },
  { body, earlier }: Change<EdgeBody, EdgeMemo>,
  mayRemove: boolean,
): Promise<Receipt<EdgeMemo>> {
  const from = await session.entities.find(body.from);
  const to = from && (await session.entities.find(body.to));
  if (!from || !to) return { accepted: earlier ?? null, waiting: waitingFor('edge') };

  const ends = { from: endOf(from), to: endOf(to) };
  const isUntouched = session.isNew(from.fqn) || session.isNew(to.fqn);
  const current = isUntouched ? undefined : await reader.read(ends);

  const written = body.isStorage ? to.columns.map((name): Pair => [name, name]) : body.pairs;
  const pairs = resolvePairs(written, columnFinder(from.columns), columnFinder(to.columns));

  const { details, contribution, owesRemovals } = mergeDetails(
    ends,
    current,
    { ...body, pairs },
    { earlier: earlier ?? undefined, mayRemove },
  );
  await writer.put(ends, details);

  const waiting =
    body.areColumnsKnown && pairs.length < written.length ? waitingFor('edge') : undefined;

  return { accepted: { ...ends, ...contribution }, owesRemovals, waiting };
}

type ColumnFinder = (written: string) => string | undefined;

/** Drops pairs with an unknown column, for which an older server would reject the whole edge. */
function resolvePairs(pairs: Pair[], findFrom: ColumnFinder, findTo: ColumnFinder): Pair[] {
  return pairs.flatMap(([source, target]): Pair[] => {
    const [from, to] = [findFrom(source), findTo(target)];

    return from === undefined || to === undefined ? [] : [[from, to]];
  });
}

function endOf({ type, id, fqn }: ServerEntity): EdgeEnds['to'] {
  return { type, id, fqn };
}

function sourceOf({ kind, source }: Edge): string {
  if (kind === 'LOCATION' || source.kind === 'location') return 'ExternalTableLineage';
  if (kind === 'COPY') return 'CrossDatabaseLineage';

  return kind === 'VIEW' ? 'ViewLineage' : 'QueryLineage';
}
