import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { readLineageWindow } from '../../engine/increments.js';
import { groupBy, largest } from '../../model/collections.js';
import { Certainty, consumerKey } from '../../model/consumers.js';
import { LineageNode, nodeKey } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { byName, ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { readSummaries, readTables } from '../inventory/store/tables.js';
import { tableKey } from '../inventory/table-key.js';
import { type Finding, findAffectedConsumers } from './affected-consumers.js';
import { findBlindSpots } from './blind-spots.js';
import { Change } from './change.js';
import { whyConsumerBreaks, whyTableBreaks } from './reasons.js';
import { type ImpactWalk, walkImpact } from './walk-impact.js';

const AffectedTable = z
  .object({
    table: z.string(),
    kind: LineageNode.shape.kind,
    table_type: z.string().nullable(),
    columns: z
      .array(z.string())
      .describe('Those whose values come from the change. With none, it is the whole table.'),
    depth: z.int(),
    owner: z.string().nullable(),
    certainty: Certainty,
    reason: z.string(),
  })
  .meta({ id: 'AffectedTable' });

export type AffectedTable = z.infer<typeof AffectedTable>;

const AffectedConsumer = z
  .object({
    ...ReportedConsumer.shape,
    tables: z.array(z.string()).describe('Those that it is affected through.'),
    certainty: Certainty,
    reason: z.string(),
  })
  .meta({ id: 'AffectedConsumer' });

export type AffectedConsumer = z.infer<typeof AffectedConsumer>;

export const ImpactReport = z.object({
  changes: z.array(Change),
  tables: z.array(AffectedTable),
  consumers: z.array(AffectedConsumer),
  one_off_copies: z
    .array(z.object({ table: z.string(), from: z.string(), written_at: z.string().nullable() }))
    .describe('They were filled once, and keep their rows.'),
  blind_spots: z.array(z.string()),
});

export type ImpactReport = z.infer<typeof ImpactReport>;

export interface Proposal {
  changes: Change[];
  /** The keys of the tables and views that the proposal itself drops or defines anew. */
  redefined?: string[];
  blindSpots?: string[];
}

/** Everything downstream of some changes that is sure to break, or may. */
export async function reportImpact(view: View, proposal: Proposal): Promise<ImpactReport> {
  const { changes, blindSpots = [] } = proposal;
  const redefined = new Set(proposal.redefined);

  const window = await readLineageWindow(view);
  const now = window?.end ?? Date.now();

  const walk = await walkImpact(view, { changes: await withNodes(view, changes), redefined, now });
  const { findings, readAnonymously } = await findAffectedConsumers(view, walk, now);
  const tables = await toTables(view, walk, redefined);

  return {
    changes,
    tables,
    consumers: await toConsumers(view, findings),
    one_off_copies: toCopies(walk, tables),
    blind_spots: [
      ...blindSpots,
      ...(await findBlindSpots(view, walk, { window, readAnonymously })),
    ],
  };
}

export function hasSureBreak({ tables, consumers }: ImpactReport): boolean {
  return [...tables, ...consumers].some(({ certainty }) => certainty === 'sure');
}

async function withNodes(
  view: View,
  changes: Change[],
): Promise<{ change: Change; node: LineageNode }[]> {
  const tables = await readSummaries(
    view,
    changes.map(({ table }) => tableKey(table)),
  );

  return changes.map((change) => {
    const table = tables.get(tableKey(change.table));
    const kind = table ? 'table' : change.table.includes('/') ? 'location' : 'missing';

    return {
      change,
      node: { name: table?.fullName ?? change.table, kind, type: table?.type ?? null },
    };
  });
}

async function toTables(
  view: View,
  { breaks }: ImpactWalk,
  redefined: ReadonlySet<string>,
): Promise<AffectedTable[]> {
  const byTable = groupBy(
    // A cycle leads back to the changed table itself.
    breaks.filter(
      ({ from, to }) => nodeKey(to) !== tableKey(from.change.table) && !redefined.has(nodeKey(to)),
    ),
    ({ to }) => nodeKey(to),
  );
  const details = await readTables(view, [...byTable.keys()]);

  return [...byTable]
    .map(([key, alike]): AffectedTable => {
      const { first, equallySure } = surest(alike, ({ from }) => from.variant !== 'failing');

      return {
        table: first.to.name,
        kind: first.to.kind,
        table_type: first.to.type,
        columns: sortedUnique(equallySure.flatMap(({ pair }) => pair?.target ?? [])),
        depth: first.from.depth + 1,
        owner: details.get(key)?.owner ?? null,
        certainty: first.certainty,
        reason: whyTableBreaks(first),
      };
    })
    .sort((a, b) => a.depth - b.depth || compareText(a.table, b.table));
}

async function toConsumers(view: View, findings: Finding[]): Promise<AffectedConsumer[]> {
  const names = await readConsumerNames(
    view,
    findings.map(({ consumer }) => consumer),
  );

  return [...groupBy(findings, ({ consumer }) => consumerKey(consumer)).values()]
    .map((alike): AffectedConsumer => {
      const { first, equallySure } = surest(alike, ({ place }) => place.variant !== 'failing');
      const lastSeen = largest(alike.map(({ consumer }) => consumer.lastSeen));

      return {
        ...toReportedConsumer({ ...first.consumer, lastSeen }, names),
        tables: sortedUnique(equallySure.map(({ place }) => place.at.name)),
        certainty: first.certainty,
        reason: whyConsumerBreaks(first),
      };
    })
    .filter(({ is_deleted }) => !is_deleted)
    .sort(byName);
}

function toCopies(
  { oneOffs }: ImpactWalk,
  broken: AffectedTable[],
): ImpactReport['one_off_copies'] {
  const listed = new Set(broken.map(({ table }) => table));
  const copies = oneOffs.filter(
    ({ target }) => target.kind === 'table' && !listed.has(target.name),
  );

  return uniqBy(copies, ({ target }) => target.name)
    .map(({ source, target, lastSeen }) => ({
      table: target.name,
      from: source.name,
      written_at: isoTime(lastSeen),
    }))
    .sort((a, b) => compareText(a.table, b.table));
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
