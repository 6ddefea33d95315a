import { z } from 'zod';
import type { CachedRun } from '../../cache/run-cache.js';
import { ReportedConsumer } from '../../features/consumers/consumer-report.js';
import {
  type FoundConsumer,
  findConsumers,
  searchConsumers,
} from '../../features/consumers/find-consumers.js';
import {
  ConsumerGraph,
  reportConsumerGraph,
} from '../../features/lineage/consumer-graph-report.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import { requireScan } from './lookup.js';
import { name, text } from './parameters.js';

const ConsumerQuery = z.object({
  id: name,
  kind: name.optional(),
  workspace: name.optional().describe('Needed only if several have this id and kind.'),
});

export function addConsumerRoutes(api: Api): void {
  api.add('GET /lineage/consumers', {
    summary: 'The jobs, dashboards and so on with this id, or a few whose names hold this text',
    query: z.object({ q: text(200).trim().min(1) }),
    answer: z.array(ReportedConsumer),
    handle: async ({ latest, query }) =>
      (await searchConsumers(latest.view, query.q)).map(({ consumer }) => consumer),
  });

  api.add('GET /lineage/consumer', {
    summary: 'One consumer, with all that it reads and writes',
    query: ConsumerQuery,
    answer: ConsumerGraph,
    handle: async ({ latest, query }) =>
      reportConsumerGraph(latest.view, await requireConsumer(latest, query)),
  });
}

async function requireConsumer(
  latest: CachedRun,
  { id, kind, workspace }: z.infer<typeof ConsumerQuery>,
): Promise<FoundConsumer> {
  requireScan(latest);

  const ofKind = (await findConsumers(latest.view, id)).filter(
    ({ consumer }) => kind === undefined || consumer.kind === kind,
  );
  const exact = ofKind.filter(({ consumer }) => consumer.workspace === (workspace ?? null));
  const matches = exact.length === 0 && workspace === undefined ? ofKind : exact;

  const [only, another] = matches;
  if (only === undefined)
    throw refusal(404, `No ${kind ?? 'consumer'} with the id ${id} was seen in the window.`);
  if (another === undefined) return only;

  const choices = matches.map(
    ({ consumer }) => `${consumer.kind} in workspace ${consumer.workspace ?? 'unknown'}`,
  );

  throw refusal(422, `Several have the id ${id}. Give a kind or workspace: ${choices.join(', ')}.`);
}
