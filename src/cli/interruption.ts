import { EXIT } from './invocation.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm forwards a Ctrl-C that the terminal has already delivered, so one press can arrive twice. */
const ECHO_WINDOW_MS = 500;

/**
 * Runs `work` with a promise that resolves at the first Ctrl-C or SIGTERM, so that it can stop
 * cleanly. A second signal ends the process at once, and the next run recovers from that.
 */
export async function interruptibly<Result>(
  work: (interrupted: Promise<'interrupted'>) => Promise<Result>,
): Promise<Result> {
  let firstAt: number | undefined;
  let interrupt: (value: 'interrupted') => void = () => {};

  const onSignal = (): void => {
    if (firstAt !== undefined && Date.now() - firstAt > ECHO_WINDOW_MS) process.exit(EXIT.failed);

    firstAt ??= Date.now();
    interrupt('interrupted');
  };

  for (const signal of SIGNALS) process.on(signal, onSignal);

  try {
    return await work(
      new Promise((resolve) => {
        interrupt = resolve;
      }),
    );
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
