import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import {
  ALL_COLUMNS,
  Certainty,
  columnsOf,
  consumerKey,
  isNamed,
  type Use,
} from '../../model/consumers.js';
import { daysIn, isOneDay, startOfFirstDay } from '../../model/day-sets.js';
import type { Table } from '../../model/inventory.js';
import { keyOf } from '../../model/names.js';
import { dayOf, isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { type ConsumerNames, readConsumerNames } from './names.js';
import type { PlacedUse, TableUse } from './use-reader.js';
import { combineUses } from './uses.js';

export const ReportedConsumer = z
  .object({
    kind: z.string().describe('job, pipeline, dashboard, notebook, query, alert, user and so on.'),
    id: z.string(),
    workspace: z.string().nullable(),
    name: z.string().nullable(),
    owner: z.string().nullable(),
    url: z.string().nullable(),
    is_deleted: z.boolean(),
    last_seen: z.string().nullable().describe('Null for a Glue job, whose runs are not read.'),
    last_user: z.string().nullable(),
  })
  .meta({ id: 'Consumer' });

export type ReportedConsumer = z.infer<typeof ReportedConsumer>;

export const Cadence = z.enum(['once', 'recurring']).describe('Seen on one day, or on several.');

const TableConsumer = z
  .object({
    ...ReportedConsumer.shape,
    first_seen: z.string().describe('A day, within the window.'),
    days: z.int().describe('On how many days it was seen.'),
    cadence: Cadence,
    columns: z.array(z.string()).nullable().describe('Null if unknown. `*` stands for all.'),
    through: z.array(z.string()).describe('The aliases and views by which it gets there, if any.'),
    certainty: Certainty.describe('A partial name may have meant another table.'),
  })
  .meta({ id: 'TableConsumer' });

export type TableConsumer = z.infer<typeof TableConsumer>;

export const UseReport = z.object({
  last_read: z.string().nullable(),
  last_write: z.string().nullable(),
  read_by: z.array(TableConsumer),
  written_by: z.array(TableConsumer),
});

export type UseReport = z.infer<typeof UseReport>;

export async function reportUse(view: View, table: Table, use: TableUse): Promise<UseReport> {
  const names = await readConsumerNames(view, [...use.reads, ...use.writes]);

  const list = (uses: PlacedUse[]): TableConsumer[] =>
    [...groupBy(uses.filter(isNamed), consumerKey).values()]
      .map((alike) => toTableConsumer(table, alike, names))
      .sort((a, b) => compareText(b.last_seen ?? '', a.last_seen ?? '') || byName(a, b));

  return {
    last_read: isoTime(use.lastRead),
    last_write: isoTime(use.lastWrite),
    read_by: list(use.reads),
    written_by: list(use.writes),
  };
}

export function toReportedConsumer(
  use: Pick<Use, 'kind' | 'id' | 'workspace' | 'user'> & { lastSeen: number | null },
  names: ConsumerNames,
): ReportedConsumer {
  const { kind, id, workspace, lastSeen, user } = use;
  const { name, owner, url, isDeleted } = names.detailsOf(use);

  return {
    kind,
    id,
    workspace,
    name,
    owner,
    url,
    is_deleted: isDeleted,
    last_seen: isoTime(lastSeen),
    last_user: user && names.nameOfUser(user),
  };
}

export function byName(a: ReportedConsumer, b: ReportedConsumer): number {
  return (
    compareText(a.kind, b.kind) ||
    compareText(a.name ?? a.id, b.name ?? b.id) ||
    compareText(consumerKey(a), consumerKey(b))
  );
}

/** Where a join's bare name could be either table's, both were noted. The table's columns settle it. */
function ownColumns({ columns }: Table, used: string[] | null): string[] | null {
  if (columns === null || used === null) return used;

  const own = new Set([ALL_COLUMNS, ...columns.map(({ name }) => name.toLowerCase())]);

  return used.filter((name) => own.has(name));
}

function toTableConsumer(table: Table, uses: PlacedUse[], names: ConsumerNames): TableConsumer {
  const key = keyOf(table.name);
  const sure = uses.filter(({ isSure }) => isSure);
  const counted = sure.length > 0 ? sure : uses;
  const all = combineUses(counted);

  return {
    ...toReportedConsumer(all, names),
    first_seen: dayOf(startOfFirstDay(all.days)),
    days: daysIn(all.days).length,
    cadence: isOneDay(all.days) ? 'once' : 'recurring',
    columns: ownColumns(table, columnsOf(counted.filter(({ node }) => node === key))),
    through: sortedUnique(counted.map(({ node }) => node).filter((node) => node !== key)),
    certainty: sure.length > 0 ? 'sure' : 'possible',
  };
}

export function consumerLabel({
  kind,
  id,
  name,
}: Pick<ReportedConsumer, 'kind' | 'id' | 'name'>): string {
  return `${kind.replaceAll('_', ' ')} ${name ?? id}`;
}
