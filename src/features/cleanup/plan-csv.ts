import { fieldGrid, type Grid } from '../../text/grid.js';
import type { CleanupPlan } from './plan.js';

export const CLEANUP_GRID: Grid<CleanupPlan> = fieldGrid(
  [
    'table',
    'keeper',
    'verdict',
    'why',
    'owner',
    'readers',
    'consumers',
    'downstream',
    'last_use',
    'can_read',
    'access',
    'extra_readers',
    'shares_storage_with',
    'table_type',
    'group_id',
    'bytes',
    'evidence',
    'holds',
    'freed_bytes',
    'monthly_cost',
    'decision',
    'row_check',
  ],
  ({ copies }) =>
    copies.map((copy) => ({
      ...copy,
      evidence: copy.evidence.map(({ kind }) => kind),
      holds: copy.holds.map(({ kind }) => kind),
      decision: copy.decision?.decision ?? null,
      row_check: copy.row_check?.result ?? null,
      access: copy.access_is_complete ? 'complete' : 'possibly incomplete',
    })),
);
