import { z } from '@hono/zod-openapi';
import { isCommitted, listRuns, type Run } from '../../engine/runs.js';
import { type DiffReport, reportDiff } from '../../features/changes/diff-report.js';
import { STEP_TITLES } from '../../features/runs/progress-report.js';
import { type RunReport, reportRun } from '../../features/runs/run-report.js';
import { pageKeys, pageOf } from '../../model/paging.js';
import {
  latestPublications,
  reportPublication,
  type SinkReport,
} from '../../publish/publish-report.js';
import { findEmbeddedServer } from '../../temporal/embedded.js';
import { type ApiRoutes, refusal } from '../api.js';
import type { RunChanges, RunEntry, RunPage } from '../contract.js';
import type { Services, WebOptions } from '../services.js';
import * as shapes from '../shapes.js';
import { count, maybe, paged, word, yes } from '../shapes.js';

const MOST_REMARKS = 200;
const MOST_CHANGES = 100;

const runId = z.object({ id: z.coerce.number().int().min(1) });
const names = z.array(z.object({ full_name: word }));

export function addRunRoutes(
  api: ApiRoutes,
  { store: { db }, snapshots, runWatch, options }: Services,
): void {
  const findRun = async (id: number): Promise<{ run: Run; runs: Run[] }> => {
    const runs = await listRuns(db);
    const run = runs.find((each) => each.id === id);
    if (run) return { run, runs };

    throw refusal(404, `There is no run ${id}. Only the latest are kept, by keep_runs.`);
  };

  const sinksOf = async (run: Run): Promise<SinkReport[]> => {
    const reports: SinkReport[] = [];

    for (const publication of await latestPublications({ db, run: run.id })) {
      const error = await runWatch.failureOf(publication);

      reports.push({
        ...reportPublication(publication),
        ...(error ? { status: 'failed', error } : {}),
      });
    }

    return reports;
  };

  const report = async (run: Run): Promise<RunReport> => {
    const read = (): Promise<RunReport> => reportRun({ db, run: run.id });

    // Publishing is all that goes on after a run has committed.
    if (isCommitted(run)) {
      const committed = await (await snapshots.current()).remember(`run ${run.id}`, read);

      return { ...committed, sinks: await sinksOf(run) };
    }

    const error = await runWatch.failureOf(run);

    return { ...(await read()), ...(error ? { status: 'failed', error } : {}) };
  };

  api.add(
    'get',
    '/runs',
    { summary: 'Runs, newest first', query: z.object(pageKeys), answer: paged(shapes.run) },
    async ({ query }) => {
      const page = pageOf(await listRuns(db), query);
      const items: RunEntry[] = [];

      for (const run of page.items) {
        const { warnings, unread, left_out: _, ...rest } = await report(run);

        items.push({ ...rest, warning_count: warnings.length, unread_count: unread.length });
      }

      return { ...page, items };
    },
  );

  api.add(
    'get',
    '/runs/{id}',
    {
      summary: 'One run',
      params: runId,
      answer: z.object({
        ...shapes.run.shape,
        warnings: z.array(z.object({ code: word, message: word })),
        temporal_url: maybe,
        can_resume: yes,
        later_run: count.nullable(),
      }),
    },
    async ({ params }): Promise<RunPage> => {
      const { run, runs } = await findRun(params.id);
      const { warnings, unread, ...rest } = await report(run);
      const latestHarvest = runs.find(
        ({ plan, status }) => plan.sources.length > 0 && status !== 'rolled_back',
      );

      return {
        ...rest,
        steps: rest.steps.map((step) => ({ ...step, title: STEP_TITLES[step.name] })),
        warnings: warnings.slice(0, MOST_REMARKS),
        warning_count: warnings.length,
        unread: unread.slice(0, MOST_REMARKS),
        unread_count: unread.length,
        temporal_url: temporalUrl(run, options),
        can_resume:
          run === latestHarvest && (rest.status === 'failed' || rest.status === 'partial'),
        later_run: latestHarvest && latestHarvest.id > run.id ? latestHarvest.id : null,
      };
    },
  );

  api.add(
    'get',
    '/runs/{id}/changes',
    {
      summary: 'What a run changed',
      params: runId,
      answer: z.object({
        from: count,
        to: count,
        tables: z.object({ added: names, removed: names, changed: names }),
        is_truncated: yes,
      }),
    },
    async ({ params }) => {
      const { run, runs } = await findRun(params.id);
      if (!isCommitted(run))
        throw refusal(409, `Run ${run.id} did not commit, so it changed nothing.`);

      const earlier = runs.find((each) => each.id < run.id && isCommitted(each))?.id;
      const isFirst = earlier === undefined && runs.at(-1)?.id === 1;

      if (earlier === undefined && !isFirst) {
        throw refusal(
          409,
          `The run before run ${run.id} is no longer kept, so there is nothing to compare it with.`,
        );
      }

      return (await snapshots.current()).remember(`changes ${run.id}`, async () =>
        shortened(await reportDiff(db, [earlier ?? 0, run.id], MOST_CHANGES + 1)),
      );
    },
  );
}

function temporalUrl({ holder }: Run, { app, env, home }: WebOptions): string | null {
  const ui =
    app.temporal_ui_url ?? (env.TEMPORAL_ADDRESS ? undefined : findEmbeddedServer(home)?.uiUrl);
  const namespace = (env.TEMPORAL_ADDRESS && env.TEMPORAL_NAMESPACE) || 'default';
  const path = [
    'namespaces',
    namespace,
    'workflows',
    holder.workflowId,
    holder.executionId,
    'history',
  ];

  return ui ? `${ui.replace(/\/+$/, '')}/${path.map(encodeURIComponent).join('/')}` : null;
}

function shortened(diff: DiffReport): RunChanges {
  const { added, removed } = diff.grants;

  const cut = <Lists extends object>(lists: Lists): Lists =>
    Object.fromEntries(
      Object.entries(lists).map(([name, list]) => [name, list.slice(0, MOST_CHANGES)]),
    ) as Lists;

  return {
    ...diff,
    tables: cut(diff.tables),
    grants: { ...diff.grants, ...cut({ added, removed }) },
    edges: cut(diff.edges),
    is_truncated: [diff.tables, { added, removed }, diff.edges].some(
      (lists) => Object.values(lists).flat().length > MOST_CHANGES,
    ),
  };
}
