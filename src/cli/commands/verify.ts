import { planCleanup } from '../../features/cleanup/cleanup-report.js';
import { requireTable } from '../../features/inventory/typed-names.js';
import {
  NO_WAREHOUSE,
  planVerification,
  resultWithoutScan,
  toEstimate,
} from '../../features/verify/plan-verification.js';
import { LakemapError } from '../../model/errors.js';
import { configFor } from '../configs.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { printList, printOne } from '../output/results.js';
import { ESTIMATE, ROW_CHECKS, summariseEstimate } from '../output/verify-text.js';
import { readStore } from '../reading.js';

export async function verify(
  cli: Invocation,
  names: string[],
  { dryRun, budget }: { dryRun?: boolean; budget?: number },
): Promise<ExitCode> {
  const options = { tables: names.length > 0 ? names : undefined, budget };

  // The workflow plans too, but a request that cannot run should cost no server and no credential.
  const plan = await readStore(cli, async ({ view, settings }) => {
    for (const name of names) await requireTable(view, name);

    return planVerification(view, () => planCleanup(view, settings), options);
  });

  if (dryRun) {
    const estimate = toEstimate(plan);

    await printOne(cli, estimate, ESTIMATE);
    cli.remark(estimate.problem ?? summariseEstimate(estimate));

    return EXIT.complete;
  }

  if (plan.problem) {
    const unknown = plan.pairs.flatMap((pair) => resultWithoutScan(pair, plan.budget) ?? []);
    if (options.tables) await printList(cli, [unknown], ROW_CHECKS);

    throw new LakemapError('usage', plan.problem);
  }

  if (plan.pairs.length === 0) {
    await printList(cli, [], ROW_CHECKS);
    cli.remark('The plan has no entry that lacks a valid result.');

    return EXIT.complete;
  }

  const config = configFor(cli);
  if (!config.sources.some(({ compareRows }) => compareRows))
    throw new LakemapError('usage', NO_WAREHOUSE);

  // Temporal is slow to load, and a dry run does without it.
  return (await import('../run-verification.js')).runVerification(cli, config, options);
}
