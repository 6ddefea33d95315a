import { committedView } from '../../engine/runs.js';
import { refuseUnknownSource } from '../../features/inventory/forget-source.js';
import { openStoreToRead } from '../../store/store.js';
import { settingsFor } from '../configs.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { runHere } from '../foreground.js';
import { interruptibly } from '../interruption.js';
import type { Invocation } from '../invocation.js';
import { printOutcome } from '../outcome.js';
import { withSession } from '../session.js';

export async function forget(cli: Invocation, source: string): Promise<ExitCode> {
  const config = settingsFor(cli);

  // The workflow checks this too, but a misspelling should cost no server and create no home.
  const store = await openStoreToRead({ home: cli.home, url: config.store });
  await refuseUnknownSource(await committedView(store.db), source).finally(() => store.close());

  const exitCode = await interruptibly((interrupted) =>
    withSession(cli, config, async (session) => {
      const ending = await runHere(
        cli,
        session,
        { type: 'forget', input: { source } },
        interrupted,
      );

      return printOutcome(cli, session.job.store.db, ending);
    }),
  );

  if (exitCode === EXIT.complete)
    cli.remark(`Forgot ${source}. If a config still names it, the next harvest brings it back.`);

  return exitCode;
}
