import { mapValues } from 'es-toolkit/object';
import type { Alert } from '../features/alerts/alert.js';
import { describeAlert } from '../features/alerts/describe-alert.js';
import { groupBy } from '../model/collections.js';
import { counted, formatCount, truncate } from '../text/phrases.js';
import { oneLine } from '../text/printable.js';

export interface MessageSettings {
  run: number;
  name: string | undefined;
  /** Where the app is served. */
  appUrl: string;
  /** Slack has attachments of its own, so it is sent no card. */
  hasCard: boolean;
}

interface Line {
  message: string;
  url: string;
}

/** Teams refuses a message of more than 28 KB. */
const MOST_BYTES = 26_000;
const MOST_OF_A_KIND = 50;
const MOST_IN_A_LIST = 25;
const LONGEST_MESSAGE = 600;

const SLACK_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** One JSON body for all of them. Slack shows its `text`, Teams its card, and a program reads `alerts`. */
export function alertMessage(alerts: Alert[], settings: MessageSettings): string {
  const kinds = [...groupBy(alerts, ({ on }) => on).values()];

  for (let most = MOST_OF_A_KIND; ; most -= 1) {
    const shown = kinds.flatMap((alike) => alike.slice(0, most));
    const body = JSON.stringify(toBody(shown, alerts.length, settings));

    if (most === 0 || Buffer.byteLength(body) <= MOST_BYTES) return body;
  }
}

function toBody(shown: Alert[], total: number, settings: MessageSettings): object {
  const { run, name, hasCard } = settings;
  const app = settings.appUrl.replace(/\/+$/, '');

  const alerts = shown.map((alert) => {
    const { message, page } = describeAlert(alert, run);

    return {
      ...mapValues(alert, (value: unknown) =>
        Array.isArray(value) ? value.slice(0, MOST_IN_A_LIST) : value,
      ),
      message: truncate(oneLine(message), LONGEST_MESSAGE),
      url: app + page,
    };
  });

  const title = `lakemap run ${run}${name ? ` of ${name}` : ''} has ${counted(total, 'alert')}.`;
  const rest = {
    message: `And ${formatCount(total - shown.length)} more.`,
    url: `${app}/runs/${run}`,
  };
  const lines: Line[] = total > shown.length ? [...alerts, rest] : alerts;

  return {
    text: [title, ...lines.map(({ message, url }) => `• ${slackText(message)} ${url}`)].join('\n'),
    mrkdwn: false,
    unfurl_links: false,
    ...(hasCard && teamsCard(title, lines)),
    name: name ?? null,
    run,
    alert_count: total,
    alerts,
  };
}

/** A space of no width keeps a name from becoming a link or a mention. */
function slackText(text: string): string {
  return text
    .replace(/[&<>]/g, (character) => SLACK_ESCAPES[character] ?? '')
    .replace(/(?<![\p{L}\p{N}])@|:(?=\/\/)|(?<=\bwww)\.|\](?=\()/giu, '$&\u200b');
}

/** Unlike a TextBlock, a TextRun is not read as Markdown. */
function teamsCard(title: string, lines: Line[]): object {
  const paragraph = (...runs: object[]): object => ({
    type: 'RichTextBlock',
    inlines: runs.map((each) => ({ type: 'TextRun', ...each })),
  });

  const body = [
    paragraph({ text: title, weight: 'Bolder' }),
    ...lines.map(({ message, url }) =>
      paragraph(
        { text: `${message} ` },
        { text: 'Open', selectAction: { type: 'Action.OpenUrl', url } },
      ),
    ),
  ];

  return {
    type: 'message',
    attachments: [
      {
        contentType: 'application/vnd.microsoft.card.adaptive',
        content: { type: 'AdaptiveCard', version: '1.2', body },
      },
    ],
  };
}
