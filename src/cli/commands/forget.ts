import { refuseUnknownSource } from '../../features/inventory/forget-source.js';
import { settingsFor } from '../configs.js';
import { inForeground, runInThisProcess } from '../foreground.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { printOutcome } from '../outcome.js';
import { withCommittedView } from '../reading.js';

export async function forget(cli: Invocation, source: string): Promise<ExitCode> {
  const config = settingsFor(cli);

  // The workflow checks this too, but a misspelling should cost no server and create no home.
  await withCommittedView(cli.storeAt(config.store), (view) => refuseUnknownSource(view, source));

  const exitCode = await inForeground(cli, config, async (session) => {
    const ending = await runInThisProcess(session, { type: 'forget', input: { source } });

    return printOutcome(cli, session.context.store.db, ending);
  });

  if (exitCode === EXIT.complete)
    cli.remark(`Forgot ${source}. If a config still names it, the next harvest brings it back.`);

  return exitCode;
}
