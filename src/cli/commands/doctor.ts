import { partition, uniq } from 'es-toolkit/array';
import { type Config, selectSources } from '../../config/config.js';
import { type Check, diagnose } from '../../features/doctor/doctor-report.js';
import { diagnoseSink } from '../../features/doctor/sink-checks.js';
import { groupBy } from '../../model/collections.js';
import { EXTRAS } from '../../model/features.js';
import type { ReadWatcher } from '../../model/reads.js';
import { partsToRead } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import { sortedUnique } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { configFor, remarkOnConfig, type SourceOptions } from '../configs.js';
import { interruptibly } from '../interruption.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { type Presentation, printList } from '../output/results.js';
import { indented, section, textTable } from '../output/text-table.js';

const PRESENTATION: Presentation<Check> = {
  headings: ['source', 'check', 'status', 'feature', 'message', 'cure'],
  rows: ({ source, check, status, feature, message, cure, document }) => [
    [source, check, status, feature, message, document ? JSON.stringify(document) : cure],
  ],
  text: (checks) => [...groupBy(checks, (check) => check.source)].map(sourceText).join('\n'),
};

/** Its exit code is the one that a harvest would have. */
export async function doctor(cli: Invocation, options: SourceOptions): Promise<ExitCode> {
  const config = configFor(cli, options);
  remarkOnConfig(cli, config);

  const reports = await diagnoseSources(cli, config, options.source);
  if (reports === undefined) return EXIT.failed;

  const parts = { network: config.network, secrets: config.secrets, watcher: quietWatcher(cli) };
  const ofSinks = await Promise.all(config.sinks.map((sink) => diagnoseSink(sink, parts)));

  await printList(cli, [...reports, ofSinks], PRESENTATION);

  if (reports.every((checks) => checks.some(({ status }) => status === 'failed')))
    return EXIT.failed;

  const statuses = [...reports.flat(), ...ofSinks].map(({ status }) => status);

  return statuses.includes('failed') || statuses.includes('partial') ? EXIT.partial : EXIT.complete;
}

/** Returns undefined after Ctrl-C, but only once an export's staged files have been removed. */
function diagnoseSources(
  cli: Invocation,
  config: Config,
  ids: string[] | undefined,
): Promise<Check[][] | undefined> {
  const sources = new Sources(cli.home, config.secrets);
  const stop = new AbortController();
  const watcher = { ...quietWatcher(cli), signal: stop.signal };

  return interruptibly(async (interrupted) => {
    void interrupted.then(() => stop.abort());
    const reports: Check[][] = [];

    try {
      for (const selected of selectSources(config, ids)) {
        for (const source of await partsToRead(selected, []))
          reports.push(await sources.with(source, watcher, (reader) => diagnose(source, reader)));
      }
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    }

    return stop.signal.aborted ? undefined : reports;
  });
}

function quietWatcher(cli: Invocation): ReadWatcher {
  let lastReason: string | undefined;

  return {
    signal: new AbortController().signal,
    requested: () => {},
    alive: () => {},
    waiting: (reason) => {
      if (reason !== lastReason) cli.remark(reason);
      lastReason = reason;
    },
  };
}

function sourceText([source, checks]: [string, Check[]]): string {
  const policies = checks
    .filter(({ document }) => document !== undefined)
    .map(({ message, document }) =>
      section(message ?? '', indented(JSON.stringify(document, null, 2))),
    );

  const overview = checks
    .filter(({ status }) => status !== 'info')
    .map(({ status, check, feature, message }) => [
      status.replace('_', ' '),
      check,
      (status === 'ok' || status === 'untested') && message ? `${feature}. ${message}` : feature,
    ]);

  const [extras, others] = partition(checks, isUnreadExtra);

  const failing = others.filter(({ status }) => ['warning', 'partial', 'failed'].includes(status));
  const problems = [...groupBy(failing, causeText)].map(([cause, alike]) =>
    section(
      `${alike.map(({ check }) => check).join(', ')}: loses ${sortedUnique(alike.map(({ feature }) => feature)).join('; ')}`,
      indented(cause),
    ),
  );

  return `${oneLine(source)}\n${textTable(overview, { indent: 2 })}${problems.join('')}${extrasText(extras)}${policies.join('')}`;
}

function isUnreadExtra({ check, status }: Check): boolean {
  return EXTRAS.some((extra) => extra === check) && ['warning', 'not_provided'].includes(status);
}

/** Extras tend to be missing together, so they share a section, with each cure and GRANT once. */
function extrasText(extras: Check[]): string {
  const cures = uniq(extras.flatMap(({ cure }) => cure?.split(/ (?=GRANT .*;)/) ?? []));
  const [grants, advice] = partition(cures, (cure) => cure.startsWith('GRANT '));

  const lines = [
    ...[...groupBy(extras, ({ message }) => message)].map(
      ([message, alike]) => `${alike.map(({ check }) => check).join(', ')}: ${message}`,
    ),
    // Advice that ends in a colon introduces the GRANTs, so it comes last.
    ...advice.sort((a, b) => Number(a.endsWith(':')) - Number(b.endsWith(':'))),
    ...grants.map((grant) => `  ${grant}`),
  ];

  return extras.length === 0 ? '' : section('Optional, and not read', indented(lines.join('\n')));
}

function causeText({ message, cure }: Check): string {
  return [message, cure?.replace(/ (?=GRANT .*;)/g, '\n  ')].filter(Boolean).join('\n');
}
