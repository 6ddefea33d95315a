import { maxBy, uniq, uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { readLineageWindow } from '../../engine/increments.js';
import { groupBy } from '../../model/collections.js';
import { type Certainty, consumerKey } from '../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { byName, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { UseReader } from '../consumers/use-reader.js';
import { readSummaries, readTables } from '../inventory/store/tables.js';
import { tableKey } from '../inventory/table-key.js';
import { type ConsumerImpact, findAffectedConsumers } from './affected-consumers.js';
import { findBlindSpots } from './blind-spots.js';
import { Change } from './change.js';
import {
  AffectedConsumer,
  AffectedTable,
  certaintyOfEntry,
  MOST_TABLES_NAMED,
  OneOffCopy,
} from './entries.js';
import { hasGraph, readGraph } from './graph/store.js';
import { type GraphWalk, walkGraph } from './graph/walk.js';
import { whyConsumerBreaks, whyTableBreaks } from './reasons.js';
import { type AffectedPosition, type ImpactWalk, walkImpact } from './walk-impact.js';

export const ImpactReport = z.object({
  changes: z.array(Change),
  tables: z.array(AffectedTable),
  consumers: z.array(AffectedConsumer),
  one_off_copies: z
    .array(OneOffCopy)
    .describe('They keep their rows, and nothing fills them again.'),
  blind_spots: z.array(z.string()),
});

export type ImpactReport = z.infer<typeof ImpactReport>;

export interface ProposedChanges {
  changes: Change[];
  /** The keys of the tables and views that the proposal itself drops or defines anew. */
  redefined?: string[];
  blindSpots?: string[];
  /** The tables that the proposal changes and the map lacks. */
  unknownTables?: string[];
}

/** Past this many whole tables, it is quicker to load the stored graph than to read their edges. */
const MOST_TABLES_WALKED = 200;

/** Everything downstream of some changes that is sure to break, or may. */
export async function reportImpact(view: View, proposal: ProposedChanges): Promise<ImpactReport> {
  const { changes, blindSpots = [] } = proposal;
  const redefined = new Set(proposal.redefined);

  const window = await readLineageWindow(view);
  const now = window?.end ?? Date.now();

  let room = (await hasGraph(view)) ? MOST_TABLES_WALKED : Number.POSITIVE_INFINITY;
  const stopsAt = ({ at, column, variant }: AffectedPosition): boolean =>
    at.kind === 'table' && column === undefined && variant !== 'failing' && room-- <= 0;

  const walk = await walkImpact(view, await startsOf(view, changes), { redefined, now, stopsAt });
  const { findings, readAnonymously } = await findAffectedConsumers(
    view,
    new UseReader(view),
    walk,
    now,
  );

  const leftOut = leftOutOf(proposal);
  const near = (await tablesOf(view, walk)).filter(
    ({ table }) => !leftOut.has(table.toLowerCase()),
  );

  const rest: GraphWalk =
    walk.unfollowed.length > 0
      ? walkGraph(await readGraph(view), walk.unfollowed, { redefined, leftOut })
      : { tables: [], findings: [], copies: [] };

  const tables = mergeTables(near, rest.tables);
  const listed = new Set(
    walk.oneOffs.length + rest.copies.length > 0 ? tables.map(({ table }) => table) : [],
  );
  const copies = [...copiesOf(walk), ...rest.copies].filter(({ table }) => !listed.has(table));

  return {
    changes,
    tables,
    consumers: await toConsumers(view, [...findings, ...rest.findings]),
    one_off_copies: uniqBy(copies, ({ table }) => table).sort((a, b) =>
      compareText(a.table, b.table),
    ),
    blind_spots: [
      ...blindSpots,
      ...(await findBlindSpots(view, walk, { window, readAnonymously })),
    ],
  };
}

export function hasSureBreak({ tables, consumers }: ImpactReport): boolean {
  return [...tables, ...consumers].some(({ certainty }) => certainty === 'sure');
}

async function startsOf(view: View, changes: Change[]): Promise<AffectedPosition[]> {
  const tables = await readSummaries(
    view,
    changes.map(({ table }) => tableKey(table)),
  );

  return changes.map((change) => {
    const table = tables.get(tableKey(change.table));
    const kind = table ? 'table' : change.table.includes('/') ? 'location' : 'missing';
    const at: LineageNode = {
      name: table?.fullName ?? change.table,
      kind,
      type: table?.type ?? null,
    };

    return {
      node: nodeKey(at),
      column: change.column?.toLowerCase(),
      at,
      depth: 0,
      variant: change.certainty,
      change,
    };
  });
}

async function tablesOf(view: View, { breaks }: ImpactWalk): Promise<AffectedTable[]> {
  const byTable = groupBy(breaks, ({ to }) => nodeKey(to));
  const details = await readTables(view, [...byTable.keys()]);

  return [...byTable].map(([key, alike]) => {
    const { first, equallySure } = surest(alike, ({ from }) => from.variant !== 'failing');

    return {
      table: first.to.name,
      kind: first.to.kind,
      table_type: first.to.type,
      columns: sortedUnique(equallySure.flatMap(({ pair }) => pair?.target ?? [])),
      depth: first.from.depth + 1,
      owner: details.get(key)?.owner ?? null,
      certainty: certaintyOfEntry(first.to.kind, first.certainty),
      reason: whyTableBreaks(first),
    };
  });
}

/** What the proposal itself deals with. A cycle can lead back to the one table that is changed. */
function leftOutOf({ changes, redefined = [] }: ProposedChanges): Set<string> {
  const changed = uniq(changes.map(({ table }) => tableKey(table)));

  return new Set(changed.length === 1 ? [...changed, ...redefined] : redefined);
}

/** One entry for each table, nearest first. A far one replaces a near one only if it is surer. */
function mergeTables(near: AffectedTable[], far: AffectedTable[]): AffectedTable[] {
  const nearByName = new Map(near.map((entry) => [entry.table, entry]));

  const added = far.filter(({ table, certainty }) => {
    if (certainty === 'sure' && nearByName.get(table)?.certainty === 'possible')
      nearByName.delete(table);

    return !nearByName.has(table);
  });

  return [...nearByName.values(), ...added].sort(
    (a, b) => a.depth - b.depth || compareText(a.table, b.table),
  );
}

function copiesOf({ oneOffs }: ImpactWalk): OneOffCopy[] {
  return oneOffs
    .filter(({ target }) => target.kind === 'table')
    .map(({ source, target, lastSeen }) => ({
      table: target.name,
      from: source.name,
      written_at: isoTime(lastSeen),
    }));
}

async function toConsumers(view: View, findings: ConsumerImpact[]): Promise<AffectedConsumer[]> {
  const entries = [...groupBy(findings, ({ consumer }) => consumerKey(consumer)).values()].map(
    (alike) => ({
      ...surest(alike, ({ place }) => place.variant !== 'failing'),
      newest: maxBy(alike, ({ consumer }) => consumer.lastSeen ?? 0) as ConsumerImpact,
    }),
  );
  const names = await readConsumerNames(
    view,
    entries.map(({ newest }) => newest.consumer),
  );

  return entries
    .map(({ first, equallySure, newest }) => ({
      ...toReportedConsumer(newest.consumer, names),
      tables: uniq(equallySure.map(({ place }) => place.at.name)).slice(0, MOST_TABLES_NAMED),
      certainty: first.certainty,
      reason: whyConsumerBreaks(first),
    }))
    .filter(({ is_deleted }) => !is_deleted)
    .sort(byName);
}

/** Of the ways in which one thing is affected, those that are surest, and the plainest of them. */
function surest<Way extends { certainty: Certainty }>(
  ways: Way[],
  isPlain: (way: Way) => boolean,
): { first: Way; equallySure: Way[] } {
  const sure = ways.filter(({ certainty }) => certainty === 'sure');
  const equallySure = sure.length > 0 ? sure : ways;

  return { first: equallySure.find(isPlain) ?? (equallySure[0] as Way), equallySure };
}
