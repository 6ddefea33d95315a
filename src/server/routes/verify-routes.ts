import { z } from 'zod';
import { cachedPlan } from '../../cache/cached-reports.js';
import {
  planVerification,
  toEstimate,
  type VerifyOptions,
} from '../../features/verify/plan-verification.js';
import {
  VerifyEstimate,
  VerifyRequest,
  VerifyStatus,
} from '../../features/verify/verify-reports.js';
import { formatBytes } from '../../text/phrases.js';
import type { Api, RouteContext, Services } from '../api.js';
import { refusal } from '../refusal.js';
import { requireScan, requireTable } from './lookup.js';
import { text } from './parameters.js';

/** One name of a list. A comma between backticks is part of its name. */
const LISTED_NAME = /(?:`[^`]*`|[^,])+/g;

export function addVerifyRoutes(api: Api): void {
  api.add('GET /verify', {
    summary: 'The latest comparison of rows, however it was started',
    answer: VerifyStatus,
    handle: readStatus,
  });

  api.add('GET /verify/estimate', {
    summary: 'What comparing rows would scan',
    query: z.object({
      table: text(100_000).optional().describe('Names, with commas between them.'),
      budget: VerifyRequest.shape.budget,
    }),
    lists: ['table'],
    answer: VerifyEstimate,
    handle: ({ query: { table, budget }, ...request }) =>
      estimate(request, { tables: table?.match(LISTED_NAME) ?? undefined, budget }),
  });

  api.add('POST /verify', {
    summary: "Start comparing copies' rows with their keepers'",
    body: VerifyRequest,
    answer: VerifyStatus,
    async handle({ body, ...request }) {
      const obstacle = whyNothingToDo(await estimate(request, body));
      if (obstacle) throw refusal(409, obstacle);

      await request.verifications.start(body);

      return readStatus(request);
    },
  });
}

async function readStatus({ verifications, secrets }: Services): Promise<VerifyStatus> {
  const status = await verifications.status();

  return { ...status, error: status.error && secrets.redact(status.error) };
}

async function estimate(request: RouteContext, asked: VerifyOptions): Promise<VerifyEstimate> {
  const { latest } = request;

  requireScan(latest);
  for (const name of asked.tables ?? []) await requireTable(latest, name.trim());

  return toEstimate(
    await planVerification(latest.view, async () => (await cachedPlan(request)).plan, asked),
  );
}

function whyNothingToDo(estimate: VerifyEstimate): string | null {
  const { problem, to_compare, over_budget, budget, pairs } = estimate;

  if (problem || to_compare > 0) return problem;
  if (over_budget > 0) return `No pair fits in the budget of ${formatBytes(budget)}. Raise it.`;

  return pairs[0]?.reason ?? 'The plan has no entry that lacks a valid result.';
}
