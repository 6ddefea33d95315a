import type { HarvestInput } from '../../../workflows/contracts.js';
import { type Config, selectSources } from '../../config/config.js';
import { expectationOf } from '../../engine/expectation.js';
import { readLease } from '../../engine/lease.js';
import { describeHolder } from '../../engine/open-run.js';
import { uncommittedRun } from '../../engine/runs.js';
import type { Holder } from '../../model/run.js';
import { withCompanions } from '../../sources/source.js';
import { watchHolders } from '../../temporal/holders.js';
import { configFor, type SourceOptions } from '../configs.js';
import { detach } from '../detach.js';
import { attach, inForeground, runInThisProcess } from '../foreground.js';
import type { ExitCode, Invocation } from '../invocation.js';
import { printOutcome } from '../outcome.js';
import { type CliSession, withSession } from '../session.js';

export interface HarvestCommandOptions extends SourceOptions {
  resume?: boolean;
  fresh?: boolean;
  acceptRemovals?: boolean;
  detach?: boolean;
}

export function harvest(cli: Invocation, options: HarvestCommandOptions): Promise<ExitCode> {
  const { source: sources, resume, fresh, acceptRemovals } = options;
  const config = configFor(cli, options);
  const input = { sources, resume, fresh, acceptRemovals };

  return options.detach
    ? withSession(cli, config, (session) => detach(cli, session, input))
    : harvestInForeground(cli, config, input);
}

export function harvestInForeground(
  cli: Invocation,
  config: Config,
  input: HarvestInput,
): Promise<ExitCode> {
  return inForeground(cli, config, async (session) => {
    const { db } = session.context.store;
    const holder = await holderOfSameWork(session, input);

    if (holder)
      cli.remark(
        `${describeHolder(await uncommittedRun(db), holder)} It reads the same, so this command will follow it.`,
      );

    const followed = holder && (await attach(session, holder));
    const ending = followed ?? (await runInThisProcess(session, { type: 'harvest', input }));

    return printOutcome(cli, db, ending);
  });
}

/** The holder of the lease, if it is already harvesting all that this command asks for. */
async function holderOfSameWork(
  { context, temporal }: CliSession,
  input: HarvestInput,
): Promise<Holder | undefined> {
  const { holder, configHash } = await readLease(context.store.db);
  const plan = (await uncommittedRun(context.store.db))?.plan;
  if (holder === null || plan === undefined || configHash !== expectationOf(context).configHash)
    return undefined;

  const isSameWork =
    !input.fresh &&
    (plan.acceptRemovals || !input.acceptRemovals) &&
    (plan.onlyMissed
      ? input.resume
      : selectSources(context.config, input.sources).every((source) =>
          withCompanions(source).some(({ id }) => plan.sources.includes(id)),
        ));
  if (!isSameWork) return undefined;

  const holders = watchHolders(temporal.client);
  if (await holders.isLive(holder)) return holder;

  // Finding that out can take seconds, which the new run need not spend again.
  await holders.terminate(holder);

  return undefined;
}
