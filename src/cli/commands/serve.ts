import { existsSync } from 'node:fs';
import { startWebServer } from '../../server/web-server.js';
import { configFor, remarkOnConfig, settingsFor } from '../configs.js';
import { interruptibly } from '../interruption.js';
import type { Invocation } from '../invocation.js';
import { type WebFlags, webOptions, withUiGuarded } from '../web-options.js';

/** Runs only the web app. It needs no Temporal, and a source's credentials only for sample rows. */
export function serve(cli: Invocation, flags: WebFlags): Promise<void> {
  const settings = settingsFor(cli);
  const config = settings.app.sample_rows ? configFor(cli) : settings;
  remarkOnConfig(cli, config);

  const run = async (interrupted: Promise<unknown>): Promise<void> => {
    const options = webOptions(cli, config, flags);
    const { url, close } = await startWebServer(options, cli.io.stderr);

    await cli.print(
      cli.options.format === 'json' ? `${JSON.stringify({ url })}\n` : `Web app  ${url}\n`,
    );
    await interrupted;
    await close();
  };

  // With PostgreSQL there may be no home folder, as in a read-only container.
  if (config.store !== undefined && !existsSync(cli.home)) return interruptibly(run);

  return withUiGuarded(cli, config, flags, () => interruptibly(run));
}
