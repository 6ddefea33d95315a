import { type ListenOptions, listen } from '../../server/listen.js';
import { statusApp } from '../../server/status-app.js';
import { openStore } from '../../store/store.js';
import { remarkOnConfig, settingsFor } from '../configs.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { interruptibly } from '../interruption.js';
import type { Invocation } from '../invocation.js';

/** The status page alone. It reads the store, and needs neither Temporal nor a source's credentials. */
export async function serve(cli: Invocation, options: ListenOptions): Promise<ExitCode> {
  const settings = settingsFor(cli);
  remarkOnConfig(cli, settings);

  const store = await openStore({ home: cli.home, url: settings.store });

  try {
    return await interruptibly(async (interrupted) => {
      const listener = await listen(
        statusApp(store.db, options, cli.env, () => true),
        options,
      );
      await cli.print(`Status page  ${listener.url}\n`);

      await interrupted;
      await listener.close();

      return EXIT.complete;
    });
  } finally {
    await store.close();
  }
}
