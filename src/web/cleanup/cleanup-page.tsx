import type { ReactNode } from 'react';
import type { PlanPage } from '../../server/api-types.js';
import { BlindSpots } from '../components/blind-spots.js';
import { Downloads } from '../components/downloads.js';
import { Page } from '../components/page.js';
import { Loaded } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { formatMoney } from '../text/format.js';
import { DeadEnds } from './dead-ends.js';
import { EntryList } from './entry-list.js';
import { usePlanFilter } from './filters.js';
import { Savings } from './savings.js';
import { VerifyProgress } from './verify.js';

const FORMATS = { csv: 'CSV', json: 'JSON', sql: 'SQL', markdown: 'Notes' };

export function CleanupPage(): ReactNode {
  const filter = usePlanFilter();
  const query = usePagedApi<PlanPage>('/cleanup/entries', filter);

  return (
    <Page
      title="Clean-up"
      lead="Which copies can go, what they cost, and who has agreed. lakemap drops nothing itself."
      actions={
        <Downloads route="/cleanup" query={filter} formats={FORMATS} subject="the clean-up plan" />
      }
    >
      <VerifyProgress />
      <Loaded query={query}>
        {(plan) => (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            <Savings plan={plan} />
            <EntryList plan={plan} filter={filter} />
            <DeadEnds plan={plan} />
            <BlindSpots
              items={[
                `Storage is priced at a list price of ${formatMoney(plan.price_per_tib_month)} for a TiB a month.`,
                ...plan.sources.flatMap(({ source, blind_spots }) =>
                  blind_spots.map((spot) => `${source}: ${spot}`),
                ),
              ]}
            />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
