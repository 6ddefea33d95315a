import { LakemapError } from '../../model/errors.js';
import { sharedQueue } from '../../temporal/queues.js';
import { HarvestSchedule, type ScheduleReport } from '../../temporal/schedules.js';
import { remarkOnConfig, settingsFor } from '../configs.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { type Presentation, printList, printOne } from '../output/results.js';
import { shortTime, textTable } from '../output/text-table.js';
import { withTemporal } from '../session.js';

const PRESENTATION: Presentation<ScheduleReport> = {
  headings: ['id', 'cron', 'timezone', 'paused', 'workers', 'next_run', 'last_run'],
  rows: ({ id, cron, timezone, paused, workers, next_runs, last_run }) => [
    [id, cron, timezone, paused, workers, next_runs[0], last_run],
  ],
  text: (schedules) =>
    textTable(
      schedules.map((schedule) => [
        schedule.id,
        schedule.cron,
        schedule.timezone,
        schedule.paused ? 'paused' : shortTime(schedule.next_runs[0] ?? null),
        `${shortTime(schedule.last_run) ?? 'never'}${schedule.running ? ', running' : ''}`,
        schedule.workers === 0 ? 'none polling' : `${schedule.workers} polling`,
      ]),
      { headings: ['schedule', 'cron', 'time zone', 'next run', 'last run', 'workers'] },
    ),
};

export function setSchedule(
  cli: Invocation,
  cron: string,
  { timezone }: { timezone: string },
): Promise<void> {
  const zone = canonicalZone(timezone);

  return changeSchedule(cli, (schedule) => schedule.set(cron, zone));
}

export function listSchedules(cli: Invocation): Promise<void> {
  return changeSchedule(cli, async () => {});
}

export function pauseSchedule(cli: Invocation): Promise<void> {
  return changeSchedule(cli, (schedule) => schedule.pause());
}

export function resumeSchedule(cli: Invocation): Promise<void> {
  return changeSchedule(cli, (schedule) => schedule.resume());
}

export function deleteSchedule(cli: Invocation): Promise<void> {
  return withSchedule(cli, async (schedule) => {
    await schedule.delete();
    cli.remark('The schedule is deleted. A run that it has started goes on.');
  });
}

export function triggerSchedule(cli: Invocation): Promise<ExitCode> {
  return withSchedule(cli, async (schedule) => {
    const report = await schedule.report();
    if (report?.workers === 0) throw new LakemapError('invalid', noWorker(report));

    const workflowId = await schedule.trigger();
    const result = { status: workflowId ? 'started' : 'skipped', workflow_id: workflowId ?? null };

    await printOne(cli, result, {
      headings: Object.keys(result),
      rows: () => [Object.values(result)],
      text: () =>
        workflowId
          ? `Started the workflow ${workflowId}.\n`
          : "Skipped. The schedule's last run is still going; see `lakemap runs`.\n",
    });

    return workflowId ? EXIT.complete : EXIT.skipped;
  });
}

/** Makes a change, and shows the schedule as it then is. */
function changeSchedule(
  cli: Invocation,
  change: (schedule: HarvestSchedule) => Promise<void>,
): Promise<void> {
  return withSchedule(cli, async (schedule) => {
    await change(schedule);

    const report = await schedule.report();
    await printList(cli, [report ? [report] : []], PRESENTATION);

    if (report === undefined)
      cli.remark('There is no schedule. Make one with `lakemap schedule set "0 3 * * *"`.');
    else if (report.workers === 0) cli.remark(`Warning: ${noWorker(report)}`);
  });
}

function withSchedule<Result>(
  cli: Invocation,
  use: (schedule: HarvestSchedule) => Promise<Result>,
): Promise<Result> {
  const settings = settingsFor(cli);
  remarkOnConfig(cli, settings);

  return withTemporal(cli, ({ client }) =>
    use(new HarvestSchedule(client, sharedQueue(settings.name))),
  );
}

function noWorker({ task_queue }: ScheduleReport): string {
  return `No worker is polling the task queue ${task_queue}, so nothing will run. Keep \`lakemap up\` or \`lakemap worker\` running.`;
}

/** Temporal needs a zone's name in its exact case, which people rarely type. */
function canonicalZone(timeZone: string): string {
  try {
    const resolved = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

    return resolved.toLowerCase() === timeZone.toLowerCase() ? resolved : timeZone;
  } catch {
    throw new LakemapError(
      'usage',
      `--timezone: there is no time zone ${timeZone}. Use a name such as Europe/London or UTC.`,
    );
  }
}
