import { lazy, type ReactNode, Suspense, useRef } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { PrincipalPage } from './access/principal-page.js';
import { CleanupPage } from './cleanup/cleanup-page.js';
import { ComparePage } from './compare/compare-page.js';
import { Notice } from './components/notice.js';
import { Page } from './components/page.js';
import { Empty, Loading } from './components/states.js';
import { DuplicatesPage } from './duplicates/duplicates-page.js';
import { GroupPage } from './duplicates/group-page.js';
import { ExplorerPage } from './explorer/explorer-page.js';
import { ExposurePage } from './exposure/exposure-page.js';
import { useScrollReset } from './navigation/use-scroll-reset.js';
import { OverviewPage } from './overview/overview-page.js';
import { RunDetailsPage } from './runs/run-details-page.js';
import { RunsPage } from './runs/runs-page.js';
import { useRefreshAfterRuns, useScanWhenStale, useStatus } from './scan/scan-hooks.js';
import { ErrorBoundary } from './shell/error-boundary.js';
import { MapRoute } from './shell/map-route.js';
import { TopBar } from './shell/top-bar.js';

// The graph's libraries are half of the app's code.
const LineagePage = lazy(async () => ({
  default: (await import('./lineage/lineage-page.js')).LineagePage,
}));

export function App(): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const { failure } = useStatus();

  useScrollReset(main);
  useRefreshAfterRuns();
  useScanWhenStale();

  return (
    <>
      <a className="skip-link" href="#main">
        Skip to the content
      </a>
      <TopBar />
      <main id="main" ref={main} tabIndex={-1}>
        {failure && (
          <div className="disconnected">
            <Notice tone="bad" title="This page may be out of date">
              {`${failure.message} The page catches up by itself.`}
            </Notice>
          </div>
        )}
        <ErrorBoundary key={path}>
          <Suspense fallback={<Loading />}>
            <Routes />
          </Suspense>
        </ErrorBoundary>
      </main>
    </>
  );
}

function Routes(): ReactNode {
  return (
    <Switch>
      <Route path="/" component={OverviewPage} />
      <MapRoute path="/explorer" title="Explorer" page={<ExplorerPage />} />
      <MapRoute path="/lineage" title="Lineage" page={<LineagePage />} />
      <MapRoute path="/duplicates" title="Duplicates" page={<DuplicatesPage />} />
      <Route path={/^\/duplicates\/(?<id>\d+)\/?$/}>{({ id = '' }) => <GroupPage id={id} />}</Route>
      <MapRoute path="/cleanup" title="Clean-up" page={<CleanupPage />} />
      <MapRoute path="/exposure" title="Exposure" page={<ExposurePage />} />
      <MapRoute path="/access" title="Access" page={<PrincipalPage />} />
      <MapRoute path="/compare" title="Compare" page={<ComparePage />} />
      <Route path="/runs" component={RunsPage} />
      <Route path={/^\/runs\/(?<id>\d+)\/?$/}>{({ id = '' }) => <RunDetailsPage id={id} />}</Route>
      <Route>
        <Page title="Page not found">
          <Empty title="There is nothing at this address">
            <Link href="/">Go to the overview</Link>
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
