import { setTimeout as sleep } from 'node:timers/promises';
import { createLogUpdate } from 'log-update';
import { type Run, runOfWorkflow } from '../engine/runs.js';
import {
  reportProgress,
  reportPublishing,
  type StepProgress,
} from '../features/runs/progress-report.js';
import type { Db } from '../store/schema.js';
import { oneLine } from '../text/printable.js';
import type { Invocation } from './invocation.js';

interface Display {
  show(lines: StepProgress<string>[]): void;
  finish(): void;
}

const REFRESH_INTERVAL_MS = 150;
const PLAIN_REPORT_INTERVAL_MS = 10_000;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Shows a run's progress on stderr until `until` settles. It reads the store, not the worker. */
export async function showProgress(
  cli: Invocation,
  db: Db,
  workflowId: string,
  until: Promise<unknown>,
): Promise<void> {
  const { stderr } = cli.io;
  const display = stderr.isTTY && cli.env.TERM !== 'dumb' ? liveDisplay(cli) : plainDisplay(cli);

  const ended = until.then(
    () => true,
    () => true,
  );
  let isAnnounced = false;

  const refresh = async (): Promise<void> => {
    const run = await runOfWorkflow(db, workflowId);
    const publishing = await reportPublishing(db, workflowId);
    if (run === undefined) return display.show(publishing);

    if (!isAnnounced) cli.remark(announcement(run));
    isAnnounced = true;

    display.show([...(await reportProgress(db, run)), ...publishing]);
  };

  for (let isOver = false; !isOver; ) {
    isOver = await Promise.race([ended, sleep(REFRESH_INTERVAL_MS, false)]);

    // If the store is briefly unavailable, the run reports it. The display just tries again.
    await refresh().catch(() => {});
  }

  display.finish();
}

function announcement({ id, plan, resumes }: Run): string {
  if (resumes > 0) return `Resuming run ${id} from its checkpoints.`;

  return plan.onlyMissed
    ? `Run ${id} resumes the last, and reads only what that missed.`
    : `Run ${id} has started.`;
}

function liveDisplay({ io }: Invocation): Display {
  const update = createLogUpdate(io.stderr, { showCursor: true });
  let frame = 0;
  let latest: StepProgress<string>[] = [];

  const draw = (activeMark: string): void => {
    const marks = { ahead: ' ', active: activeMark, done: '✔' };

    const text = latest.map(({ title, state, detail, waiting }) =>
      `${marks[state]} ${title.padEnd(17)} ${detail}${waiting ? `  ${oneLine(waiting)}` : ''}`.trimEnd(),
    );

    update(text.join('\n'));
  };

  return {
    show(lines) {
      if (lines.length === 0) return;

      latest = lines;
      frame += 1;
      draw(SPINNER[frame % SPINNER.length] ?? '');
    },

    finish() {
      if (latest.length === 0) return;

      latest = latest.filter(({ state }) => state !== 'ahead');
      draw('✖');
      update.done();
      io.stderr.write('\n');
    },
  };
}

/** For logs: prints a line when a step ends or is held up, and every few seconds while it runs. */
function plainDisplay(cli: Invocation): Display {
  const finished = new Set<string>();
  let lastWaiting: string | null = null;
  let lastLineAt = Date.now();

  const say = (title: string, text: string): void => {
    cli.remark(`${title}: ${text}`);
    lastLineAt = Date.now();
  };

  return {
    show(lines) {
      for (const { name, title, state, detail, waiting } of lines) {
        if (state === 'done' && !finished.has(name)) {
          finished.add(name);
          say(title, `done (${detail})`);
        }
        if (state !== 'active') continue;

        if (waiting !== null && waiting !== lastWaiting) say(title, waiting);
        else if (Date.now() - lastLineAt > PLAIN_REPORT_INTERVAL_MS) say(title, detail);

        lastWaiting = waiting;
      }
    },

    finish() {},
  };
}
