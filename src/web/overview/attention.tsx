import { sumBy } from 'es-toolkit/math';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ChangesPage, ExposurePage, Overview, PlanPage } from '../../server/api-types.js';
import { describeSavings } from '../cleanup/words.js';
import { Card } from '../components/card.js';
import { Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { useApi } from '../data/queries.js';
import { address, changesAddress } from '../navigation/addresses.js';
import { CHANGE_KINDS, countOf, describeChanges } from '../runs/change-words.js';
import { counted } from '../text/format.js';

const MOST_TABLES = 3;
const MOST_KINDS = 5;

export function Attention({
  overview: { last_harvest, history },
}: {
  overview: Overview;
}): ReactNode {
  const changed = last_harvest === history[0]?.run ? null : last_harvest;

  return (
    <div className="attention">
      <Card title="What can go" aside={<Link href="/cleanup">See the plan</Link>}>
        <Removable />
      </Card>
      <Card title="What is exposed" aside={<Link href="/exposure">See where</Link>}>
        <Exposed />
      </Card>
      <Card
        title="What changed"
        aside={changed && <Link href={changesAddress(changed)}>See all changes</Link>}
      >
        {changed ? (
          <Changed run={changed} />
        ) : (
          <p className="muted">The next scan will be compared with this one.</p>
        )}
      </Card>
    </div>
  );
}

function Removable(): ReactNode {
  const query = useApi<PlanPage>('/cleanup/entries', {
    limit: MOST_TABLES,
    verdict: 'no use seen',
  });

  return (
    <Loaded query={query}>
      {({ items, saved, totals: { 'no use seen': free } }) => (
        <>
          <Figure count={counted(free.tables, 'copy', 'copies')}>
            with no use seen{free.tables > 0 && `: ${describeSavings(free)}`}.
            {saved.tables > 0 && ` Saved so far: ${describeSavings(saved)}.`}
          </Figure>
          <Tables names={items.map(({ table }) => table)} page="/cleanup" />
        </>
      )}
    </Loaded>
  );
}

function Exposed(): ReactNode {
  const query = useApi<ExposurePage>('/exposure/tables', { limit: MOST_TABLES });

  return (
    <Loaded query={query}>
      {({ items, exposed, sensitive_columns }) =>
        sensitive_columns === 0 ? (
          <p className="muted">No column has a sensitive tag, so nothing could be followed.</p>
        ) : (
          <>
            <Figure count={counted(exposed, 'column')}>
              with sensitive values that someone may read there, but not at the source.
            </Figure>
            <Tables names={items.map(({ table }) => table)} page="/exposure" />
          </>
        )
      }
    </Loaded>
  );
}

function Changed({ run }: { run: number }): ReactNode {
  const query = useApi<ChangesPage>(`/runs/${run}/changes`, { limit: 1 });

  return (
    <Loaded query={query}>
      {({ from, totals }) => (
        <>
          <Figure count={counted(sumBy(totals, countOf), 'change')}>
            from run {from} to run {run}.
          </Figure>
          <ul className="lines">
            {totals.slice(0, MOST_KINDS).map((total) => (
              <li key={total.kind}>
                <Link href={changesAddress(run, total.kind)}>{CHANGE_KINDS[total.kind]}</Link>{' '}
                <span className="muted">{describeChanges(total)}</span>
              </li>
            ))}
            {totals.length > MOST_KINDS && (
              <li className="muted">and {counted(totals.length - MOST_KINDS, 'more kind')}</li>
            )}
          </ul>
        </>
      )}
    </Loaded>
  );
}

function Figure({ count, children }: { count: string; children: ReactNode }): ReactNode {
  return (
    <p>
      <span className="stat-value">{count}</span> <span className="muted">{children}</span>
    </p>
  );
}

function Tables({ names, page }: { names: string[]; page: string }): ReactNode {
  return (
    <ul className="lines">
      {[...new Set(names)].map((name) => (
        <li key={name}>
          <TableLink name={name} href={address(page, { q: name })} />
        </li>
      ))}
    </ul>
  );
}
