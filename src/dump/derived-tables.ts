import { planCleanup } from '../features/cleanup/cleanup-report.js';
import { listReviewedGroups, membersOf } from '../features/duplicates/group-report.js';
import { listEdgeEntries } from '../features/lineage/edge-report.js';
import { listEdges } from '../features/lineage/store/edges.js';
import { dumpTable } from './dump-table.js';

export const edges = dumpTable({
  description: 'An edge of lineage',
  columns: {
    source: ['VARCHAR'],
    target: ['VARCHAR'],
    kind: ['VARCHAR', '`TRANSFORMED`, `VIEW`, `COPY` for an alias, or `LOCATION`'],
    source_kind: ['VARCHAR', '`table` if it is in `tables`'],
    target_kind: ['VARCHAR'],
    last_seen: ['TIMESTAMPTZ'],
    cadence: ['VARCHAR', '`once` or `recurring`'],
    origins: ['VARCHAR[]'],
    sql: ['VARCHAR', 'as it is stored'],
  },
  pages: listEdgeEntries,
});

export const column_edges = dumpTable({
  description: 'A column that is made from another',
  columns: {
    source: ['VARCHAR'],
    source_column: ['VARCHAR'],
    target: ['VARCHAR'],
    target_column: ['VARCHAR'],
  },

  async *pages(view) {
    for await (const page of listEdges(view)) {
      yield page.flatMap(({ source, target, columns }) =>
        columns.map((pair) => ({
          source: source.name,
          source_column: pair.source,
          target: target.name,
          target_column: pair.target,
        })),
      );
    }
  },
});

export const duplicates = dumpTable({
  description: 'A member of a group of alike tables, hidden groups included',
  columns: {
    group_id: ['BIGINT'],
    label: ['VARCHAR'],
    full_name: ['VARCHAR'],
    role: ['VARCHAR', '`keep`, `copy`, or how it is alike by design'],
    keeper: ['VARCHAR'],
    only_looks_alike: ['BOOLEAN', 'nothing shows that it has the same rows'],
    why: ['VARCHAR'],
    is_dismissed: ['BOOLEAN'],
  },

  async *pages(view) {
    for await (const groups of listReviewedGroups(view)) {
      yield groups.flatMap((group) =>
        membersOf(group).map((member) => ({
          ...member,
          group_id: group.group_id,
          label: group.label,
          full_name: member.table,
          is_dismissed: group.dismissal !== null,
        })),
      );
    }
  },
});

export const cleanup = dumpTable({
  description: 'An entry of the clean-up plan',
  columns: {
    full_name: ['VARCHAR'],
    keeper: ['VARCHAR'],
    verdict: ['VARCHAR', '`no use seen`, `in use`, `held` or `unknown`'],
    why: ['VARCHAR'],
    owner: ['VARCHAR'],
    evidence: ['VARCHAR[]'],
    holds: ['VARCHAR[]'],
    decision: ['VARCHAR'],
    last_use: ['TIMESTAMPTZ'],
    freed_bytes: ['BIGINT', 'null if unknown'],
    monthly_cost: ['DOUBLE', 'US dollars at list price'],
  },

  async *pages(view, settings) {
    yield (await planCleanup(view, settings)).copies.map((copy) => ({
      ...copy,
      full_name: copy.table,
      evidence: copy.evidence.map(({ kind }) => kind),
      holds: copy.holds.map(({ kind }) => kind),
      decision: copy.decision?.decision ?? null,
    }));
  },
});
