import { EXIT } from './exit-codes.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm passes on a Ctrl-C that the terminal has already delivered, so one key press can arrive twice. */
const ECHO_WINDOW_MS = 500;

/**
 * Runs `work` with a promise that resolves at the first Ctrl-C or SIGTERM, so that it can stop in
 * good order. A second one ends the process there and then, which the next run recovers from.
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
