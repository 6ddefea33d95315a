import { partition } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import type { Certainty } from '../../model/consumers.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { markdownText } from '../../text/markdown.js';
import { compareText, counted, formatCount } from '../../text/phrases.js';
import type { AffectedConsumer, AffectedTable } from './entries.js';
import type { ImpactReport } from './impact-report.js';

/** An affected table or consumer, as its owner is told of it. */
export interface ImpactRow {
  /** The owner, or failing that whoever ran it last. */
  tell: string | null;
  certainty: Certainty;
  kind: string;
  name: string;
  id: string | null;
  workspace: string | null;
  owner: string | null;
  columns: string[];
  depth: number | null;
  last_seen: string | null;
  url: string | null;
  reason: string;
}

export const NOBODY_TO_TELL = 'No owner known';

/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_MARKDOWN_CHARACTERS = 55_000;
const MOST_CHANGES_SHOWN = 20;

export const IMPACT_GRID: Grid<ImpactReport> = fieldGrid(
  [
    'tell',
    'certainty',
    'kind',
    'name',
    'id',
    'workspace',
    'owner',
    'columns',
    'depth',
    'last_seen',
    'url',
    'reason',
  ],
  (report) => whomToTell(report).flatMap(([, rows]) => rows),
);

/** Those with something that is sure to break come first, and what has no owner comes last. */
export function whomToTell({ tables, consumers }: ImpactReport): [string | null, ImpactRow[]][] {
  const rows = [...tables.map(rowOfTable), ...consumers.map(rowOfConsumer)];

  const rank = ([tell, [first]]: [string | null, ImpactRow[]]): number =>
    tell === null ? 2 : Number(first?.certainty !== 'sure');

  const [sure, possible] = partition(rows, ({ certainty }) => certainty === 'sure');

  return [...groupBy([...sure, ...possible], ({ tell }) => tell)].sort(
    (a, b) => rank(a) - rank(b) || compareText(a[0] ?? '', b[0] ?? ''),
  );
}

export function summariseImpact({ changes, tables, consumers }: ImpactReport): string {
  if (changes.length === 0) return 'It drops, renames and retypes nothing.';

  const tally = (wanted: Certainty): string =>
    [
      counted(tables.filter(({ certainty }) => certainty === wanted).length, 'table'),
      counted(consumers.filter(({ certainty }) => certainty === wanted).length, 'consumer'),
    ]
      .filter((count) => !count.startsWith('0 '))
      .join(' and ');

  const [sure, possible] = [tally('sure'), tally('possible')];
  if (!sure && !possible) return 'Nothing that was seen depends on it.';

  return `${sure ? `Sure to break: ${sure}` : 'Nothing is sure to break'}.${possible && ` Possibly affected: ${possible}.`}`;
}

/** A comment for a pull request. */
export function impactMarkdown(report: ImpactReport): string {
  const { changes, blind_spots } = report;
  const bullets = (items: string[]): string =>
    items.map((item) => `- ${markdownText(item)}\n`).join('');

  const described = changes.slice(0, MOST_CHANGES_SHOWN).map(describeChange);
  const hidden = changes.length - described.length;

  return [
    `## ${summariseImpact(report)}\n`,
    bullets(hidden > 0 ? [...described, `And ${formatCount(hidden)} more.`] : described),
    markdownTables(report),
    `### Not seen\n\n${bullets(blind_spots.slice(0, MOST_CHANGES_SHOWN))}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeChange({ line, description }: ImpactReport['changes'][number]): string {
  return line === null ? description : `Line ${line}: ${description}`;
}

function markdownTables(report: ImpactReport): string {
  const groups = whomToTell(report);
  let unshown = report.tables.length + report.consumers.length;
  let text = '';

  for (const [tell, rows] of groups) {
    for (const [index, { certainty, kind, name, url, reason }] of rows.entries()) {
      if (text.length > MOST_MARKDOWN_CHARACTERS)
        return `${text}\nAnd ${formatCount(unshown)} more, which \`--format csv\` lists.\n`;

      const heading = `### ${markdownText(tell ?? NOBODY_TO_TELL)}\n\n| Breaks | Kind | Name | Why |\n|---|---|---|---|\n`;
      const link = url ? `[${markdownText(name)}](<${new URL(url).href}>)` : markdownText(name);

      text += index === 0 ? `${text && '\n'}${heading}` : '';
      text += `| ${certainty} | ${markdownText(kind.replaceAll('_', ' '))} | ${link} | ${markdownText(reason)} |\n`;
      unshown -= 1;
    }
  }

  return text;
}

function rowOfTable(entry: AffectedTable): ImpactRow {
  const { table, table_type, owner, certainty, columns, depth, reason } = entry;
  const isTable = entry.kind === 'table' || entry.kind === 'missing';
  const kind = table_type?.endsWith('VIEW')
    ? table_type.toLowerCase()
    : isTable
      ? 'table'
      : entry.kind;

  return {
    tell: owner,
    certainty,
    kind,
    name: table,
    id: null,
    workspace: null,
    owner,
    columns,
    depth,
    last_seen: null,
    url: null,
    reason,
  };
}

function rowOfConsumer(entry: AffectedConsumer): ImpactRow {
  const { kind, id, workspace, name, owner, last_user, certainty, last_seen, url, reason } = entry;

  return {
    tell: owner ?? last_user,
    certainty,
    kind,
    name: name ?? id,
    id,
    workspace,
    owner,
    columns: [],
    depth: null,
    last_seen,
    url,
    reason,
  };
}
