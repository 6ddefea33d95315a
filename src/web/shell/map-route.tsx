import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Page } from '../components/page.js';
import { EmptyCard, Loading } from '../components/states.js';
import { useOverview } from '../data/queries.js';

interface Props {
  /** Read by wouter's `Switch`. */
  path: string;
  title: string;
  page: ReactNode;
}

/** A route that keeps an empty store from looking like an estate with no tables or duplicates. */
export function MapRoute({ title, page }: Props): ReactNode {
  const overview = useOverview();

  if (!overview.isFetched) return <Loading />;
  if (overview.data?.run !== null) return page;

  return (
    <Page title={title}>
      <EmptyCard title="Nothing has been mapped yet" icon="catalog">
        This page fills in after the first scan. <Link href="/">Go to the overview</Link>
      </EmptyCard>
    </Page>
  );
}
