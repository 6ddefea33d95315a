import type { ReactNode } from 'react';
import type { PlanPage } from '../../server/api-types.js';
import { describeTotal } from '../cleanup/words.js';
import { ButtonLink } from '../components/controls.js';
import { Notice } from '../components/notice.js';
import { useApi } from '../data/queries.js';
import { counted } from '../text/format.js';

export function SavingsNotice(): ReactNode {
  const plan = useApi<PlanPage>('/cleanup/entries', { limit: 1 }).data;
  if (plan === undefined) return null;

  const { saved, totals } = plan;
  const free = totals['no use seen'];
  if (free.tables + saved.tables === 0) return null;

  return (
    <Notice
      tone="good"
      title={`${counted(free.tables, 'copy', 'copies')} with no use seen`}
      action={<ButtonLink href="/cleanup" text="See what can go" />}
    >
      {[
        free.tables > 0 && `To free: ${describeTotal(free)}.`,
        saved.tables > 0 && `Saved so far: ${describeTotal(saved)}.`,
      ]
        .filter(Boolean)
        .join(' ')}
    </Notice>
  );
}
