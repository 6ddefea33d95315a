import { z } from 'zod';
import { isCommitted, type Run, requireRun } from '../../engine/runs.js';
import { LakemapError } from '../../model/errors.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { Db } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { AccessDiff, diffAccess } from './access-changes.js';
import { diffEdges, EdgeDiff } from './edge-changes.js';
import {
  diffGrants,
  diffMembers,
  diffOwners,
  diffTags,
  GrantDiff,
  MemberDiff,
  OwnerChange,
  TagDiff,
} from './governance-changes.js';
import type { RunPair } from './run-pair.js';
import { readStalledFeeds, StalledFeed } from './stalled-feeds.js';
import { diffStatements, StatementChange } from './statement-changes.js';
import { diffTables, TableDiff } from './table-changes.js';
import { tablesTouchedBy } from './touched-access.js';
import { keysUpstreamOf } from './upstream.js';
import { diffViews, ViewChange } from './view-changes.js';

/** What changed from one run to another. */
export const DiffReport = z.object({
  from: z.int().describe('0 stands for the empty map before the first run.'),
  to: z.int(),
  upstream_of: z.string().nullable().describe('Only this table and what feeds it were compared.'),
  tables: TableDiff,
  views: z.array(ViewChange),
  statements: z.array(StatementChange),
  edges: EdgeDiff,
  stalled: z
    .array(StalledFeed)
    .nullable()
    .describe('Null without `upstream_of`, and if `to` is older than the last two runs.'),
  tags: TagDiff,
  owners: z.array(OwnerChange),
  members: MemberDiff,
  grants: GrantDiff,
  access: AccessDiff.describe('What follows from grants, owners and members.'),
});

export type DiffReport = z.infer<typeof DiffReport>;

export type RunSpan = Pick<DiffReport, 'from' | 'to'>;

export async function reportDiff(
  db: Db,
  { from, to }: RunSpan,
  upstreamOf?: LineageNode,
): Promise<DiffReport> {
  const later = { db, run: to };
  const upstream = upstreamOf && (await keysUpstreamOf(later, nodeKey(upstreamOf)));

  const runs: RunPair = {
    from: { db, run: from },
    to: later,
    includes: (key) => upstream?.has(key) ?? true,
    pause: takeTurn,
  };

  const tables = await diffTables(runs);
  const grants = await diffGrants(runs);
  const owners = await diffOwners(runs, tables);
  const members = await diffMembers(runs);
  const access = await diffAccess(runs, tablesTouchedBy({ grants, owners, members }, runs));

  const stalled = upstream && (await readStalledFeeds(later));
  const principals = new Set(
    [...access.added, ...access.removed].flatMap((each) => [each.through, ...each.principals]),
  );
  const bearing = (list: MemberDiff['added']): MemberDiff['added'] =>
    list.filter(
      ({ group, member }) => !upstream || principals.has(group) || principals.has(member),
    );

  return {
    from,
    to,
    upstream_of: upstreamOf?.name ?? null,
    tables,
    views: await diffViews(runs),
    statements: await diffStatements(runs),
    edges: await diffEdges(runs),
    stalled: stalled?.filter(({ table }) => runs.includes(table.toLowerCase())) ?? null,
    tags: await diffTags(runs),
    owners,
    members: { added: bearing(members.added), removed: bearing(members.removed) },
    grants,
    access,
  };
}

/** `to` defaults to the last committed run, and `from` to the one before `to`. */
export function spanOf(runs: Run[], asked: Partial<RunSpan>): RunSpan {
  for (const id of [asked.from, asked.to]) {
    if (!id) continue;

    const run = requireRun(runs, id);

    if (!isCommitted(run)) {
      throw new LakemapError(
        'usage',
        `Run ${id} did not commit (it is ${run.status}). Name one that is complete or partial.`,
      );
    }
  }

  const committed = runs.filter(isCommitted).map(({ id }) => id);
  const to = asked.to ?? committed[0] ?? 0;

  return { from: asked.from ?? committed.find((id) => id < to) ?? 0, to };
}
