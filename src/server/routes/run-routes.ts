import { z } from 'zod';
import type { CachedRun } from '../../cache/run-cache.js';
import { isCommitted, listRuns, type Run } from '../../engine/runs.js';
import { STEP_TITLES } from '../../features/runs/progress-report.js';
import { RunEntry, RunPage, type RunReport, reportRun } from '../../features/runs/run-report.js';
import { paged, pageOf } from '../../model/paging.js';
import {
  latestPublications,
  reportPublication,
  type SinkReport,
} from '../../publish/publish-report.js';
import { findEmbeddedServer } from '../../temporal/embedded.js';
import type { Api } from '../api.js';
import type { RunWatch } from '../run-watch.js';
import type { WebOptions } from '../web-options.js';
import { requireRun } from './lookup.js';
import { flag, PageQuery, RunPath } from './parameters.js';

const MOST_LISTED = 200;

export function addRunRoutes(api: Api): void {
  api.add('GET /runs', {
    summary: 'Runs, newest first',
    query: PageQuery,
    answer: paged(RunEntry),
    async handle({ query, latest, runWatch, store }) {
      const page = pageOf(await listRuns(store.db), query);
      const items: RunEntry[] = [];

      for (const run of page.items) {
        const { warnings, unread, left_out: _, ...rest } = await liveReport(latest, runWatch, run);

        items.push({ ...rest, warning_count: warnings.length, unread_count: unread.length });
      }

      return { ...page, items };
    },
  });

  api.add('GET /runs/{id}', {
    summary: 'One run',
    params: RunPath,
    query: z.object({ all: flag.describe('Lists every warning and unread scope.') }),
    answer: RunPage,
    async handle({ params, query, latest, runWatch, store, options }) {
      const runs = await listRuns(store.db);
      const run = requireRun(runs, params.id);
      const { warnings, unread, ...rest } = await liveReport(latest, runWatch, run);
      const latestHarvest = runs.find(
        ({ plan, status }) => plan.sources.length > 0 && status !== 'rolled_back',
      );
      const listed = query.all ? undefined : MOST_LISTED;

      return {
        ...rest,
        steps: rest.steps.map((step) => ({ ...step, title: STEP_TITLES[step.name] })),
        warnings: warnings.slice(0, listed),
        warning_count: warnings.length,
        unread: unread.slice(0, listed),
        unread_count: unread.length,
        temporal_url: temporalUrl(run, options),
        can_resume: run === latestHarvest && ['failed', 'partial'].includes(rest.status),
        later_run: latestHarvest && latestHarvest.id > run.id ? latestHarvest.id : null,
      };
    },
  });
}

/** Reports a run or a publication as failed if it has stalled, though the store says it is running. */
async function liveReport(latest: CachedRun, watch: RunWatch, run: Run): Promise<RunReport> {
  const view = { db: latest.view.db, run: run.id };
  const failed = (error: string | null): object => (error ? { status: 'failed', error } : {});

  if (!isCommitted(run)) {
    const error = await watch.failureOf(run);

    return { ...(await reportRun(view)), ...failed(error) };
  }

  // Only publishing goes on after a run has committed, so the rest can be cached.
  const report = await latest.remember(`run ${run.id}`, () => reportRun(view));
  const sinks: SinkReport[] = [];

  for (const publication of await latestPublications(view))
    sinks.push({
      ...reportPublication(publication),
      ...failed(await watch.failureOf(publication)),
    });

  return { ...report, sinks };
}

function temporalUrl({ holder }: Run, { app, env, home }: WebOptions): string | null {
  const ui =
    app.temporal_ui_url ?? (env.TEMPORAL_ADDRESS ? undefined : findEmbeddedServer(home)?.uiUrl);
  const namespace = (env.TEMPORAL_ADDRESS && env.TEMPORAL_NAMESPACE) || 'default';
  const execution = [holder.workflowId, holder.executionId];
  const path = ['namespaces', namespace, 'workflows', ...execution, 'history'];

  return ui ? `${ui.replace(/\/+$/, '')}/${path.map(encodeURIComponent).join('/')}` : null;
}
